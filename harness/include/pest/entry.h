/* How a worker calls a subject. PEST pastes this after the subject's source, C89 or C++, so every name is
   one that no user's macro can have. */
#ifndef __PEST_ENTRY_H
#define __PEST_ENTRY_H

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
    __pest_failed,   /* for this pest::Reason */
    __pest_deferred  /* it needs the kernel, and so a process of its own */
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
/* What the call left in the named parameter: a number, a text with these bytes, or `refused` for a value
   that cannot be seen. */
void __pest_note(const char*, struct __pest_result, const char*);
/* The same for a parameter that was given the test's bytes. It is noted only if they have changed. */
void __pest_note_test(const char*, const char*, unsigned long);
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
