// Operators that touch their neighbours, pasted tokens, and a feature-test macro that must come first.
#define _POSIX_C_SOURCE 200809L
#include <string.h>
#define CELL(n) cell##n
int subject(int a, int b) {
    int cell1 = a*-b, *p = &cell1, cell2 = 0xe*a;
    int total = b+*p;
    total = total-(a&3)+CELL(2);
    if (a<-1||b>+2)
        return-total;
    return total+(int)strnlen("abc", 2)+
        __LINE__;
}
