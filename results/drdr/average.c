/* Prints the average of the integers on standard input; there is at least one. */
#include <stdio.h>

static int count;

int main(void) {
    int next, sum = 0;
    while (scanf("%d", &next) == 1) {
        sum = sum + next;
        count = count + 1;
    }
    double average = (double)sum / count;
    printf("%f\n", average);
    return 0;
}
