/* Each case reads one kind of state and then spoils it, so it answers differently if any is left over. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <search.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

static long table[1 << 18];
static __thread long own = 5;
static long *from_initialiser;
static jmp_buf back;
long last_global[2];

__attribute__((constructor)) static void start(void) { from_initialiser = calloc(4000, sizeof(long)); }
static void farewell(void) { puts("bye"); }
static void *add_one(void *cell) { return ++*(long *)cell, malloc(10); }
static int by_value(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static long dive(long depth) { volatile long cells[40]; cells[depth % 40] += depth; return depth ? dive(depth - 1) + cells[depth % 40] : 0; }
static long peek(volatile long *cells, long at) { long old = cells[at]; cells[at] = 77; return old; }

long f(int kind, int n) {
    long seen = 0;
    char *block;
    switch (kind) {
    case 0: return table[n * 2503 % (1 << 18)]++;
    case 1: return own++;
    case 2: return from_initialiser[n * 37]++;
    case 3: seen = errno; errno = n + 1; return seen;
    case 4: seen = rand() + random() + lrand48(); srand(n); srand48(n); return seen;
    case 5: { static char text[] = "a b c"; return *strtok(text, " ") + (strtok(NULL, " ") != NULL); }
    case 6: seen = fegetround() + fetestexcept(FE_ALL_EXCEPT); fesetround(FE_UPWARD); feraiseexcept(FE_INEXACT | FE_DIVBYZERO); return seen;
    case 7: seen = getenv("LEFT") != NULL; seen += *getenv("TZ"); setenv("LEFT", "1", 1); setenv("TZ", "EST5", 1); return seen;
    case 8: { time_t moment = n * 86400L; return localtime(&moment)->tm_hour + localtime(&moment)->tm_yday; }
    case 9: seen = MB_CUR_MAX; setlocale(LC_ALL, "C.UTF-8"); return seen;
    case 10: atexit(farewell); if (n % 3 == 0) exit(n); return n;
    case 11: printf("no line end %d", n); return ftell(stdout) >= 0;
    case 12: setvbuf(stdout, NULL, _IONBF, 0); printf("%d", n); return 0;
    case 13: printf("%d", n); fclose(stdout); return 0;
    case 14: seen = fwide(stdout, 0); wprintf(L"%d", n); return seen;
    case 15: seen = feof(stdin) + getchar(); ungetc('x', stdin); return seen;
    case 16: { char *words[] = {"p", "-a", "-b", NULL}; return getopt(3, words, "ab") + optind; }
    case 17: { ENTRY item = {"key", NULL}; hcreate(8); seen = hsearch(item, FIND) != NULL; hsearch(item, ENTER); return seen; }
    case 18: return signal(SIGSEGV, SIG_IGN) == SIG_DFL;
    case 19: { sigset_t all, old; sigfillset(&all); sigprocmask(SIG_BLOCK, &all, &old); return sigismember(&old, SIGINT); }
    case 20: return umask(n & 077);
    case 21: seen = access("note", F_OK); fclose(fopen("note", "w")); return seen;
    case 22: seen = mkdir("folder", 0700); return seen + chdir("folder");
    case 23: return open("/dev/null", O_RDONLY);
    case 24: { pthread_t thread; pthread_create(&thread, NULL, add_one, &seen); pthread_join(thread, NULL); return seen; }
    case 25: { pthread_key_t key; pthread_key_create(&key, NULL); seen = key + (pthread_getspecific(key) != NULL); pthread_setspecific(key, &seen); return seen; }
    case 26: { static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; return pthread_mutex_trylock(&lock); }
    case 27: return alarm(100);
    case 28: block = malloc(n * 997 + 1); seen = block[n * 997] + (long)block % 4096; memset(block, 1, n * 997 + 1); return seen;
    case 29: block = malloc(6 << 20); seen = block[n * 50000]; block[n * 50000] = 1; return seen;
    case 30: block = realloc(strdup("abc"), 100 + n); seen = block[1] + block[90]; memset(block, 1, 100); free(block); return seen + *(char *)malloc(100 + n);
    case 31: block = aligned_alloc(256, 512); seen = (long)block % 256 + block[n]++; free(block); return seen;
    case 32: return dive(n * 20);
    case 33: if (setjmp(back) == 0) longjmp(back, 1); return n;
    case 34: { int values[600]; for (int i = 0; i < 600; i++) values[i] = i * n % 101; qsort(values, 600, sizeof(int), by_value); return values[300]; }
    case 35: block = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0); return block[0]++;
    case 36: close(1); return write(1, "x", 1);
    case 37: write(1, "raw", 3); printf("buffered"); write(1, "raw", 3); return 0;
    /* These reach outside their objects, and still must not depend on the tests before them. */
    case 38: return peek(malloc(8), 4 + n * n * 3);
    case 39: return peek(last_global, 2 + n % 8) != 0;
    case 40: { long cells[2]; return peek(cells, 100 + n); }
    case 41: block = malloc(8); free(block); if (n % 2) free(block); return 0;
    case 42: table[n]++; printf("lost"); if (n % 2) abort(); return table[n];
    case 43: own++; while (n % 2) table[0]++; return own;
    default: return -1;
    }
}
