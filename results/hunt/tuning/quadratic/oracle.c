/* Classifies the real roots of a x^2 + b x + c = 0. */
#include <math.h>

enum { NONE, EVERY, LINEAR, DOUBLE, OPPOSITE, ONE_ZERO, POSITIVE, NEGATIVE, SYMMETRIC };

int oracle(double a, double b, double c) {
    if (a == 0) {
        if (b == 0)
            return c == 0 ? EVERY : NONE;
        return LINEAR;
    }
    double discriminant = b * b - 4 * a * c;
    double noise = 1e-12 * b * b;
    if (fabs(discriminant) <= noise)
        return DOUBLE;
    if (discriminant < 0)
        return NONE;

    /* This form avoids cancellation. */
    double q = -(b + copysign(sqrt(discriminant), b)) / 2;
    double x1 = q / a, x2 = c / q;
    if (x2 == 0)
        return ONE_ZERO;
    if ((x1 < 0) != (x2 < 0))
        return fabs(x1 + x2) <= 1e-9 * fabs(x1) ? SYMMETRIC : OPPOSITE;
    return x1 > 0 ? POSITIVE : NEGATIVE;
}
