/* Counts the pulses that move six axes, after a self-test that always takes the same time. */
int oracle(int a, int b, int c, int d, int e, int f) {
    const int moves[6] = {a, b, c, d, e, f};
    int checksum = 0;
    for (int word = 0; word < 1000; ++word)
        checksum = checksum * 31 + word;
    int pulses = 0;
    for (int axis = 0; axis < 6; ++axis)
        for (int left = moves[axis]; left > 0; --left)
            ++pulses;
    return checksum + pulses;
}
