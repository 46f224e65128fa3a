/* The fraction p/q closest to num/den with q at most limit, by continued fractions; returns p * 2^20 + q. */
static long long distance(long long num, long long den, long long p, long long q) {
    long long d = num * q - p * den;
    return d < 0 ? -d : d;
}

long long oracle(int num, int den, int limit) {
    long long p0 = 0, q0 = 1, p1 = 1, q1 = 0;
    long long n = num, d = den;
    while (d != 0) {
        long long term = n / d;
        long long p2 = p0 + term * p1, q2 = q0 + term * q1;
        if (q2 > limit)
            break;
        p0 = p1;
        q0 = q1;
        p1 = p2;
        q1 = q2;
        long long rest = n - term * d;
        n = d;
        d = rest;
    }
    if (d != 0) {
        /* The last semiconvergent may be closer; the convergent wins a tie. */
        long long k = (limit - q0) / q1;
        long long p = p0 + k * p1, q = q0 + k * q1;
        if (distance(num, den, p, q) * q1 < distance(num, den, p1, q1) * q) {
            p1 = p;
            q1 = q;
        }
    }
    return p1 * 1048576 + q1;
}
