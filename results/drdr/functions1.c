/* The sixteen functions of the paper's Table 1, unconnected. Those of a real number take the real x. */
#include <math.h>
#include <stdio.h>

#define DEGREE 0.017453292519943295

void subject(int a, int b, double x) {
    if (b == 0)
        return;
    int f1 = a < 0 ? 0 : a;
    int f2 = a + 1;
    int f3 = a % b;
    int f4 = a / b;
    int f5 = trunc(x);
    int f6 = round(x);
    double f7 = x * x;
    double f8 = sqrt(fabs(x));
    double f9 = x / b;
    int f10 = a - 1;
    int f11 = a % 2 == 0;
    double f12 = sin(a % 360 * DEGREE);
    double f13 = tan(a % 360 * DEGREE);
    double f14 = cos(a % 360 * DEGREE);
    int f15 = a % 2 != 0;
    int f16 = !f15;
    printf("%d %d %d %d %d %d %a %a ", f1, f2, f3, f4, f5, f6, f7, f8);
    printf("%a %d %d %a %a %a %d %d\n", f9, f10, f11, f12, f13, f14, f15, f16);
}
