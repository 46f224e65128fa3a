#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct list { int count; short item[4]; char tag; };
static int calls;
static _Alignas(64) char pool[8];
static const int weights[4] = {1, 2, 3, 7};
static int cells[4];

static int update(int* p, int* q) {
    *p = 1;
    *q = 2;
    return *p;
}

static int next(void) {
    calls = calls + 1;
    return calls;
}

static char* find(char* p, char* e, int c) {
    while (p < e && *p != c)
        p = p + 1;
    return p == e ? 0 : p;
}

static int weight(const struct list* l, int n) {
    if (n <= 0) return 1;
    return l->item[n - 1] * weights[n & 3] + weight(l, n - 2);
}

static int peek(const char* s, int i) {
    int c = s[i];
    return i > 2 ? c : 0;
}

static double mean(const short* v, int n) {
    double t = 0;
    for (int i = 0; i < n; ++i)
        t = t + v[i];
    return n > 0 ? t / n : 0;
}

int f(const char* s) {
    struct list l = {0};
    int n = strlen(s);
    char* h = malloc(n + 1);
    char b[16];
    int a = 0;
    int v = 0;
    int r = 0;
    memcpy(b, s, n + 1);
    for (int i = 0; i < n && l.count < 4; i = i + 1) {
        int c = b[i];
        if (c >= '0' && c <= '9') {
            v = v * 8 + (c - '0');
            continue;
        }
        switch (c) {
        case ',':
            l.item[l.count++] = v;
            v = 0;
            break;
        case '/':
            r = r + update(cells + (v & 1), cells + (i & 1));
            next();
            break;
        default:
            h[a++] = c;
            pool[a & 7] = c;
        }
    }
    h[a] = 0;
    if (a > 2) memmove(h, h + 1, a);
    if (a > 1 && memcmp(h, "ab", 2) == 0) puts(h);
    char* p = find(b, b + n, '/');
    r = r + (p ? p - b : 0) + (peek(s, n / 2) == 'a');
    free(h);
    if (l.count > 2) printf("%f", mean(l.item, l.count));
    return (weight(&l, l.count) % 7 + (calls < 2) + (r << (n & 3)) + pool[1]) / 2;
}
