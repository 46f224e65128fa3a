/* Constructs that a source-to-source transformation can get wrong. */
/* clang-format off */
#include <assert.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#define BOTH(x) ((x) + (x))
#define NAME(x) #x
#define SET(v) do { if (a > 1) v = 1; } while (0)
#define READY ready
#define TWO_STATEMENTS dead = 1; total += 2

enum colour { red, green, blue };
struct node { int value; unsigned low : 2; struct node* next; };
static jmp_buf back;
static int ready, level = 5;

static int old_style(v) int v; { if (v > 2) return 1; return 0; }
static void leap(void) { longjmp(back, 1); }
static int even(int n) { if (n == 0) return 1; return !even(n - 1); }

static int jumping(int a) {
    static int mark;
    if (setjmp(back))
        return mark;
    mark = a;
    leap();
    mark = 0;
    return -1;
}

int oracle(int d, int a, int b, int c) {
    int total = 0, dead = 0, flag = 0, aliased = 0, *alias = &aliased;
    int sized = 3;
    int row[sized];
    struct node last = {b, 1, 0}, first = {a, 2, &last}, *at = d ? &first : 0;
    enum colour shade = (enum colour)(a % 3);
    __typeof__(dead) copy = 0;
    row[0] = a;
    if (at) if (at->next) if (at->next->value == 2) total += 1; else total += 2;
    if (a > 1) // a comment
        if (b > 1) flag = 1;
    SET(ready);
    if (READY && flag) total += BOTH(flag ? 1 : 2) + (int)strlen(NAME(flag && ready));
    if (c == 1) TWO_STATEMENTS;
    if (c > 2) *alias = 1;
    if (aliased) total += 4;
    if (b == 3) level = 0;
    if (level == 5) total += 8;
    if (a > 0
#ifdef NEVER
        && b > 0
#endif
    ) if (shade == blue && first.low == 2) total += 16;
    if (a == 2) { int a = b + 1; if (a == 3) total += 32; }
    if (b == 2) { enum { local = 3 }; if (c == local) total += 64; }
    if (c > 0) { c--; if (c == 0) total += 128; }
    switch (b) {
    case 0: if (a == 1 && c == 1) flag = 0;
    case 1: dead = 4; break;
    default: if (old_style(a) && even(c)) total += 256;
    }
    assert(d < 3 && (a < 9 || b > 9));
    if (d > 5) exit(1);
    total += ({ int inner = a + 1; 12 / inner; });
    total += b != 0 ? a / b : 0;
    while ((flag = total > 300)) total /= 2;
    dead = total /* before the semicolon */ ;
    if (a == (unsigned)-1 || -1 < (unsigned)b) total = 0;
    return total + flag + row[0] + copy + jumping(a);
}
