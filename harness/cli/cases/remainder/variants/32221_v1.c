int bug(int a, int b) {
    int rest = a % (b - 1);
    return rest;
}
