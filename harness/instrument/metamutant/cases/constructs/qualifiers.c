// register, volatile and atomic variables, packed members, and enums that are plain integers.
enum level { low = 1, high = 4 };
struct __attribute__((packed)) wire { char tag; int size; };
int subject(int a, int b) {
    register int kept = a;
    volatile int shaky = b;
    _Atomic int shared = 1;
    struct wire message = {1, 2}, *in = &message;
    enum level mode = a > 0 ? high : low;
    kept += shaky;
    shaky = kept - 1;
    shaky++;
    shared += a;
    in->size -= b;
    return kept + shaky * (int)mode + shared + in->size;
}
