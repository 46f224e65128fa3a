/* Eight functions of one integer from the paper's Table 1, unconnected. */
#include <math.h>
#include <stdio.h>

#define DEGREE 0.017453292519943295

void subject(int a) {
    int f1 = a < 0 ? 0 : a;
    int f2 = a + 1;
    int f10 = a - 1;
    int f11 = a % 2 == 0;
    double f12 = sin(a % 360 * DEGREE);
    double f13 = tan(a % 360 * DEGREE);
    double f14 = cos(a % 360 * DEGREE);
    int f15 = a % 2 != 0;
    printf("%d %d %d %d %a %a %a %d\n", f1, f2, f10, f11, f12, f13, f14, f15);
}
