/* Three redundant sensors must agree, and be at the set point, before the valve closes. */
int oracle(int a, int b, int c) {
    if (a == b) {
        if (b == c) {
            if (c == 7500)
                return 3;
            return 2;
        }
        return 1;
    }
    return 0;
}
