/* Counts Mondays to Fridays from the earlier date up to, not including, the later; -1 for a bad date. */
static int leap(int y) {
    return y % 4 == 0 && (y % 100 != 0 || y % 400 == 0);
}

static int valid(int y, int m, int d) {
    static const int length[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return d <= length[m - 1] + (m == 2 && leap(y));
}

/* Days since a Monday long ago. */
static int serial(int y, int m, int d) {
    if (m < 3) {
        y -= 1;
        m += 12;
    }
    return 365 * y + y / 4 - y / 100 + y / 400 + (153 * (m - 3) + 2) / 5 + d + 1;
}

int oracle(int y1, int m1, int d1, int y2, int m2, int d2) {
    int from = serial(y1, m1, d1), to = serial(y2, m2, d2);
    if (!valid(y1, m1, d1) || !valid(y2, m2, d2))
        return -1;
    if (from > to) {
        int later = from;
        from = to;
        to = later;
    }
    int weeks = (to - from) / 7;
    int count = 5 * weeks;
    for (int day = from + 7 * weeks; day < to; day++)
        if (day % 7 < 5)
            count++;
    return count;
}
