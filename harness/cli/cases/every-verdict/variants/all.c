#include <math.h>
#include <stdio.h>
#include <stdlib.h>

double bug(int kind, int* left) {
    char* volatile block = calloc(8, 1);
    *left = kind;
    switch (kind) {
    case 0: return 1 + 1e-12;
    case 1: return 1e9;
    case 2: puts("more"); break;
    case 3: *left = 0; break;
    case 4: return 1 + block[8];
    case 5: free(block); return 1 + block[0];
    case 6: free(block); free(block); break;
    case 7: free(block + 1); break;
    case 8: return 1 + (1 << (kind * 5) & 0);
    case 9: abort();
    case 10: exit(0);
    case 11: for (;;) {}
    case 12: for (;;) puts("more and more");
    case 13: { int unset; return unset == 0; }
    }
    return 1;
}
