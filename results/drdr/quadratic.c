#include <math.h>

/* Does a*x*x + b*x + c = 0 have the integer root that the usual formula gives?  b is not 0. */
int subject(int a, int b, int c) {
    int d, x;
    if (a != 0) {
        d = b * b - 4 * a * c;
        if (d < 0)
            x = 0;
        else
            x = (-b + (int)sqrt(d)) / (2 * a);
    } else
        x = -c / b;
    if (a * x * x + b * x + c == 0)
        return 1;
    return 0;
}
