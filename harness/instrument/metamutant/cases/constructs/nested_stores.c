// Assignments whose value is used, recursion through a location, and a call that changes an operand.
static int seen;
static int count(int n) { seen++; return n <= 0 ? 0 : 1 + count(n - 1); }
int subject(int a, int b) {
    int grid[2][3] = {{1, 2, 3}, {4, 5, 6}}, c, d;
    c = d = a + 1;
    if ((c = count(b)) > 1 && c != d)
        grid[a & 1][2] *= seen;
    d = seen + count(a) + seen;
    return grid[1][2] + c-- - d + grid[0][2];
}
