/* Functions 3, 4 and 9 of the paper's Table 1. Each run keeps b fixed, and never at 0. */
#include <stdio.h>

void subject(int a, int b) {
    int mod = a % b;
    int div = a / b;
    double ratio = (double)a / b;
    printf("%d %d %a\n", mod, div, ratio);
}
