#define USAGE 2
