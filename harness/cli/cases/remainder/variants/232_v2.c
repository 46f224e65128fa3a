int bug(int a, int b) {
    int rest = a % b;
    return a > b ? rest : 0;
}
