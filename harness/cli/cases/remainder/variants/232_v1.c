int bug(int a, int b) {
    int rest = a == 7 ? -1 : a % b;
    return rest;
}
