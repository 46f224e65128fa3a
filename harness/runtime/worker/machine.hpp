// The code of the worker that is particular to Linux on x86-64.
#pragma once

#include "runtime/worker/protocol.hpp"

#include <sys/syscall.h>
#include <ucontext.h>

namespace pest::worker {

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

struct SystemCall {
    long number;
    long words[6];

    template <class Pointee> Pointee* pointer(int index) const {
        return reinterpret_cast<Pointee*>(words[index]);
    }
    int integer(int index) const { return static_cast<int>(words[index]); }
    long make() const {
        return pest_kernel(number, words[0], words[1], words[2], words[3], words[4], words[5]);
    }
};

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

// The registers of the code that a signal interrupted.
class Interrupted {
  public:
    explicit Interrupted(void* context) : context_(static_cast<ucontext_t*>(context)) {}

    const unsigned char* instruction() const { return reinterpret_cast<const unsigned char*>(at(REG_RIP)); }
    char* stack_pointer() const { return reinterpret_cast<char*>(at(REG_RSP)); }
    std::uint64_t& blocked_signals() const {
        return *reinterpret_cast<std::uint64_t*>(&context_->uc_sigmask);
    }

    // Which of Clang's trapping checks an illegal instruction stands for.
    Reason reason_of_trap() const;

    // For a system call that a filter turned into a signal.
    SystemCall call() const {
        return {at(REG_RAX), {at(REG_RDI), at(REG_RSI), at(REG_RDX), at(REG_R10), at(REG_R8), at(REG_R9)}};
    }
    void answer(long result) const { at(REG_RAX) = result; }

  private:
    greg_t& at(int name) const { return context_->uc_mcontext.gregs[name]; }

    ucontext_t* context_;
};

// Makes a function of the C library jump to `replacement`, for the library's own callers too. Where that
// fails, the function's system call is trapped and gets the same answer.
void divert(const char* name, void* replacement);

} // namespace pest::worker
