/* A lock opens only if all four dials are right. */
int oracle(int a, int b, int c, int d) {
    static const int code[4] = {311, 47, 902, 568};
    const int dials[4] = {a, b, c, d};
    int open = 1;
    for (int i = 0; i < 4; ++i)
        if (dials[i] != code[i])
            open = 0;
    if (open)
        return 1;
    return 0;
}
