/* Whether the segment from the origin to P meets the segment AB: 0 no, 1 they cross, 2 they touch or overlap. */
typedef struct {
    long x, y;
} Point;

/* 1 if c is left of the line from a to b, -1 if right, 0 if on it. */
static int side(Point a, Point b, Point c) {
    long cross = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    return (cross > 0) - (cross < 0);
}

static int between(long a, long b, long v) {
    return a < b ? a <= v && v <= b : b <= v && v <= a;
}

static int in_box(Point a, Point b, Point c) {
    return between(a.x, b.x, c.x) && between(a.y, b.y, c.y);
}

int oracle(int px, int py, int ax, int ay, int bx, int by) {
    Point o = {0, 0}, p = {px, py}, a = {ax, ay}, b = {bx, by};
    int sa = side(o, p, a), sb = side(o, p, b);
    int so = side(a, b, o), sp = side(a, b, p);
    if (sa * sb < 0 && so * sp < 0)
        return 1;
    if (sa == 0 && in_box(o, p, a))
        return 2;
    if (sb == 0 && in_box(o, p, b))
        return 2;
    if (so == 0 && in_box(a, b, o))
        return 2;
    if (sp == 0 && in_box(a, b, p))
        return 2;
    return 0;
}
