/* A chain of the real functions of the paper's Table 1. */
#include <math.h>

int subject(int a, int b) {
    if (b == 0)
        return 0;
    double ratio = (double)a / b;
    double square = ratio * ratio;
    double root = sqrt(square);
    int whole = trunc(root);
    int nearest = round(ratio);
    int next = whole + 1;
    int rest = a % next;
    int quotient = b / next;
    int odd = rest % 2 != 0;
    return odd ? nearest : quotient;
}
