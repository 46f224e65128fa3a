#include "runtime/worker/filter.hpp"

#include "runtime/worker/calls.hpp"
#include "runtime/worker/process.hpp"

#include <cerrno>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>

// Written out by hand: libseccomp cannot test the instruction pointer, and would allocate.
namespace pest::worker {
namespace {

constexpr sock_filter load(std::uint32_t offset) { return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset); }
constexpr sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
constexpr sock_filter trap = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP);
constexpr sock_filter load_number = load(offsetof(seccomp_data, nr));

constexpr sock_filter load_word(unsigned index, bool high_half = false) {
    return load(offsetof(seccomp_data, args) + 8 * index + (high_half ? 4 : 0));
}

constexpr sock_filter skip_unless(std::uint32_t test, std::uint32_t value, std::uint8_t count) {
    return BPF_JUMP(BPF_JMP | test | BPF_K, value, 0, count);
}

class Filter {
  public:
    void add(std::initializer_list<sock_filter> more) {
        for (const sock_filter& instruction : more)
            code_[size_++] = instruction;
    }

    // `decision` has to return.
    void on(int call, std::initializer_list<sock_filter> decision) {
        add({skip_unless(BPF_JEQ, call, decision.size())});
        add(decision);
    }

    // Whatever has not been allowed by now is trapped, unless it is the worker's own.
    void install() {
        const std::uintptr_t own = address_of(pest_kernel_return);
        add({load(offsetof(seccomp_data, instruction_pointer)),
             skip_unless(BPF_JEQ, static_cast<std::uint32_t>(own), 3),
             load(offsetof(seccomp_data, instruction_pointer) + 4), skip_unless(BPF_JEQ, own >> 32U, 1),
             allow, trap});
        const sock_fprog program{size_, code_};
        // Without the flag, older kernels slow the process down against speculation. gVisor does not know it.
        long error = kernel(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program);
        if (error == -EINVAL)
            error = kernel(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &program);
        if (error != 0)
            give_up("cannot install a seccomp filter", error);
    }

    // A test of arguments that fails goes on with the next call's.
    void allow_if(int call, std::initializer_list<sock_filter> tests) {
        add({skip_unless(BPF_JEQ, call, tests.size() + 2)});
        add(tests);
        add({allow, load_number});
    }

  private:
    sock_filter code_[512] = {load_number};
    unsigned short size_ = 1;
};

} // namespace

void trap_system_calls() {
    Filter filter;
    filter.on(SYS_rt_sigreturn, {allow});
    filter.install();
}

void trap_mediated_calls() {
    constexpr std::uint32_t large_begin = large_blocks_address >> 32U;
    constexpr std::uint32_t large_end = (large_blocks_address + large_blocks_bytes) >> 32U;
    Filter filter;
    for (const int call : {SYS_read, SYS_write, SYS_pread64, SYS_pwrite64}) // with a buffer in no large block
        filter.allow_if(call, {load_word(1, true), skip_unless(BPF_JGE, large_begin, 1),
                               skip_unless(BPF_JGE, large_end, 1)});
    filter.allow_if(SYS_futex, {load_word(3), skip_unless(BPF_JEQ, 0, 3), load_word(3, true),
                                skip_unless(BPF_JEQ, 0, 1)});
    filter.allow_if(SYS_clone, {load_word(0), skip_unless(BPF_JSET, CLONE_THREAD, 1)});
    filter.on(SYS_clone3, {allow}); // PEST's own filter says that there is no such call
    for (const int call : harmless_calls)
        filter.on(call, {allow});
    filter.install();
}

} // namespace pest::worker
