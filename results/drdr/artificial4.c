/* Functions of the paper's Table 1, connected, on the quadratic's domain. */
#include <math.h>

int subject(int a, int b, int c) {
    int next = a + 1;
    int previous = c - 1;
    int positive = previous < 0 ? 0 : previous;
    int rest = b % next;
    int quotient = b / next;
    int square = quotient * quotient;
    double root = sqrt(square + positive);
    int whole = trunc(root);
    int even = whole % 2 == 0;
    int odd = !even;
    return odd ? rest : whole;
}
