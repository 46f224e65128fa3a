/* tally LIMIT [FILE]: sums the numbers up to LIMIT in a file or standard input. In K&R C, on purpose. */
#include <stdio.h>
#include "tally.h"

int runs;

main(argc, argv)
char **argv;
{
    FILE *in = stdin, *log;
    int limit, number, sum = 0;

    if (argc < 2) {
        printf("usage\n");
        exit(USAGE);
    }
    limit = atoi(argv[1]);
    if (argc > 2 && (in = fopen(argv[2], "r")) == NULL)
        return 3;
    while (fscanf(in, "%d", &number) == 1)
        sum += counted(number, limit);
    if (limit == 99)
        abort();
    if (limit == 0) {
        log = fopen(argc > 2 ? argv[2] : "log.txt", "a+");
        fprintf(log, "%d", sum);
        sum = ftell(log);
    }
    printf("%d in run %d\n", sum, ++runs);
}
