// Writes far past its heap block when a is 3: one byte, or a gigabyte if b is 3 too.
#include <stdlib.h>
#include <string.h>
char *volatile block;
int bug(int a, int b) {
    block = malloc(16);
    if (a == 3 && b == 3)
        memset(block, 1, 1 << 30);
    else if (a == 3)
        block[100 << 20] = 1;
    int sum = 0;
    for (int i = a; i <= b; i++)
        sum += i;
    return sum;
}
