// Conversions between widths and kinds, traps, and a library function.
#include <math.h>
int subject(int a, int b) {
    unsigned char small = a * 50;
    unsigned wide = b;
    float share = a / 3.0f;
    double root = sqrt(a * a + 1.5);
    long long big = 1LL << (b + 4);
    _Bool odd = a & 1;
    small += 200;
    wide >>= 28;
    share -= b;
    a *= root;
    return small + wide + (int)(share * 10) + a + big % 7 + odd;
}
