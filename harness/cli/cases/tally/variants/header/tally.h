#define USAGE 1
