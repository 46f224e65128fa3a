/* Is the largest real root of x*x*x + a*x + b = 0 an integer? By Cardano's and Viete's formulas. */
#include <math.h>

int subject(int a, int b) {
    double root;
    double p = a / 3.0;
    double q = b / 2.0;
    double d = q * q + p * p * p;
    if (d >= 0) {
        double s = sqrt(d);
        double u = cbrt(-q + s);
        double v = cbrt(-q - s);
        root = u + v;
    } else {
        root = 2 * sqrt(-p) * cos(acos(-q / sqrt(-p * p * p)) / 3);
    }
    long x = lround(root);
    return x * x * x + a * x + b == 0;
}
