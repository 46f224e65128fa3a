int oracle(int a, int b) {
    int rest = a % b;
    return rest;
}
