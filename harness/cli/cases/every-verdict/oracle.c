#include <math.h>

double oracle(int kind, int* left) {
    *left = kind;
    return kind == 1 ? INFINITY : 1;
}
