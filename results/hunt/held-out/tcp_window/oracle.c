/* How many sequence numbers of a TCP segment fall in the receive window; -1 if the segment is unacceptable. */
#include <stdint.h>

static int inside(uint32_t start, uint32_t size, uint32_t number) {
    return number - start < size;
}

int oracle(unsigned next, int window, unsigned seq, int length, int syn, int fin) {
    uint32_t size = length + syn + fin;
    if (size == 0) {
        if (window == 0)
            return seq == next ? 0 : -1;
        return inside(next, window, seq) ? 0 : -1;
    }
    if (window == 0)
        return -1;

    uint32_t last = seq + size - 1;
    if (!inside(next, window, seq) && !inside(next, window, last))
        return -1;

    /* Trim what was received before, and then what does not fit. */
    if (!inside(next, window, seq)) {
        size -= next - seq;
        seq = next;
    }
    uint32_t room = window - (seq - next);
    if (size > room)
        size = room;
    return (int)size;
}
