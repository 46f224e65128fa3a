/* A chain of the integer functions of the paper's Table 1. */
int subject(int a, int b) {
    int next = a + 1;
    int positive = next < 0 ? 0 : next;
    int previous = b - 1;
    int rest = positive % 100;
    int quotient = previous / 100;
    int even = quotient % 2 == 0;
    int odd = !even;
    return odd ? rest : quotient;
}
