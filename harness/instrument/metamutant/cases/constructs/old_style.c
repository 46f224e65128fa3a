/* K&R definitions, implicit int, and a function that falls off its end. */
static twice(x) short x; { if (x > -3) return x + x; }
int subject(a, b) int a, b; {
    register total;
    total = twice(a) - b;
    return total;
}
