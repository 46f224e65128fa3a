// All of the worker that is particular to Linux on x86-64.
#pragma once

#include "runtime/worker/protocol.hpp"

#include <sys/syscall.h>
#include <ucontext.h>

namespace pest::worker {

inline constexpr std::uintptr_t heap_address = __PEST_HEAP_ADDRESS;
inline constexpr std::uintptr_t stack_address = __PEST_STACK_ADDRESS;
inline constexpr std::uintptr_t input_address = __PEST_INPUT_ADDRESS;

using Entry = __pest_result (*)(char*, unsigned long);

extern "C" {
#pragma GCC visibility push(hidden)
// The only place from which the filters let the worker's own calls through. Returns -errno on failure.
long pest_kernel(long number, long a, long b, long c, long d, long e, long f);
extern const char pest_kernel_return[];

// Calls `entry` on `stack` (the present one if null), with no value of the worker's left in a register.
__pest_result pest_enter(char* data, unsigned long size, Entry entry, char* stack);
// Makes the pest_enter in progress return, from any depth and from a signal handler.
[[noreturn]] void pest_leave(unsigned long bits, unsigned long ending);
extern char* pest_worker_stack; // null unless a pest_enter is in progress
#pragma GCC visibility pop
}

template <class... Words> long kernel(long number, Words... words) {
    const long all[7] = {(long)words...};
    return pest_kernel(number, all[0], all[1], all[2], all[3], all[4], all[5]);
}

// Rounding, masks and sticky flags, of SSE and of the x87.
class FloatingPointState {
  public:
    void save() { asm volatile("stmxcsr %0; fnstenv %1; fldenv %1" : "=m"(sse_), "=m"(x87_)); }

    void restore() const {
        std::uint32_t sse = 0;
        std::uint16_t control = 0;
        std::uint16_t status = 0;
        asm volatile("stmxcsr %0; fnstcw %1; fnstsw %2" : "=m"(sse), "=m"(control), "=a"(status));
        if (sse != sse_)
            asm volatile("ldmxcsr %0" : : "m"(sse_));
        if (control != x87_[0] || status != x87_[2])
            asm volatile("fldenv %0" : : "m"(x87_));
    }

  private:
    std::uint32_t sse_ = 0;
    std::uint16_t x87_[14] = {};
};

inline bool is_write_fault(void* context) {
    return (static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_ERR] & 2) != 0;
}

// A system call that a filter turned into a signal.
struct TrappedCall {
    greg_t* registers;

    explicit TrappedCall(void* context) : registers(static_cast<ucontext_t*>(context)->uc_mcontext.gregs) {}
    long number() const { return registers[REG_RAX]; }
    long first() const { return registers[REG_RDI]; }
    long second() const { return registers[REG_RSI]; }
    long third() const { return registers[REG_RDX]; }
    void answer(long result) const { registers[REG_RAX] = result; }
};

// Makes a function of the C library jump to `replacement`, for the library's own callers too. This only
// saves time: where it fails, the function's system call is trapped and gets the same answer.
void divert(const char* name, void* replacement);

} // namespace pest::worker
