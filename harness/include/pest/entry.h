/* How a worker calls a subject. PEST pastes this after the subject's source, C89 or C++, so every name is
   one that no user's macro can have. */
#ifndef __PEST_ENTRY_H
#define __PEST_ENTRY_H

/* Where the worker maps __pest_steps and __pest_cell: in reach of the subject's code, far from its data.
   They are mid-page because the processor confuses a store with a load that has the same offset in its page,
   and the test and the stack lie at the start of theirs. */
#define __PEST_STEPS_ADDRESS 0x7ff00800UL
#define __PEST_CELL_ADDRESS 0x7ff00808UL

/* Each is far from the others and from the worker's own state, with nothing mapped around it. */
#define __PEST_HEAP_ADDRESS 0x200000000000UL
#define __PEST_HEAP_BYTES (32UL << 30)
#define __PEST_STACK_ADDRESS 0x210000000000UL
#define __PEST_STACK_BYTES (8UL << 20)
#define __PEST_INPUT_ADDRESS 0x220000000000UL
#define __PEST_INPUT_BYTES (64UL << 20)

#ifdef __cplusplus
extern "C" {
#endif

enum __pest_ending {
    __pest_nothing,  /* a void function returned */
    __pest_natural,  /* an integer of 0 or more */
    __pest_negative, /* an integer below 0 */
    __pest_real,     /* a double */
    __pest_text,     /* a string of this length, kept by the worker */
    __pest_null,     /* a null string */
    __pest_refused,  /* get_input found the test invalid */
    __pest_exited,   /* with this status */
    __pest_crashed,  /* with this signal, or 0 if an initialiser failed */
    __pest_hung,
    __pest_limited,
    __pest_deferred /* it needs the kernel, and so a process of its own */
};

struct __pest_result {
    unsigned long __pest_bits;
    unsigned long __pest_how; /* an ending */
};

#pragma GCC visibility push(default)
/* The subject's side. For numeric parameters the test has eight bytes for each. */
struct __pest_result __pest_call(char*, unsigned long);
/* Given three pest::Reply values: the test as a text, the oracle's reply, the subject's. */
struct __pest_result __pest_verify(char*, unsigned long);
/* The worker's side. */
struct __pest_result __pest_return_text(const char*, unsigned long);
#pragma GCC visibility pop

static __inline__ struct __pest_result __pest_make(unsigned long __pest_bits, unsigned long __pest_how) {
    struct __pest_result __pest_made = {__pest_bits, __pest_how};
    return __pest_made;
}

static __inline__ struct __pest_result __pest_return_integer(__int128 __pest_value) {
    return __pest_make((unsigned long)__pest_value, __pest_value < 0 ? __pest_negative : __pest_natural);
}

static __inline__ struct __pest_result __pest_return_real(double __pest_value) {
    unsigned long __pest_bits;
    __builtin_memcpy(&__pest_bits, &__pest_value, sizeof __pest_bits);
    return __pest_make(__pest_bits, __pest_real);
}

#ifdef __cplusplus
}
#endif
#endif
