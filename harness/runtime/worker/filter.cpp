#include "runtime/worker/filter.hpp"

#include "runtime/worker/process.hpp"

#include <cerrno>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <span>
#include <sys/prctl.h>

// Written out by hand: libseccomp cannot test the instruction pointer, and would allocate.
namespace pest::worker {
namespace {

constexpr sock_filter load(std::uint32_t offset) { return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset); }
constexpr sock_filter give(std::uint32_t action) { return BPF_STMT(BPF_RET | BPF_K, action); }

constexpr sock_filter skip(std::uint32_t value, std::uint8_t if_equal, std::uint8_t otherwise) {
    return BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, if_equal, otherwise);
}

void install(std::span<sock_filter> code) {
    const sock_fprog program{static_cast<unsigned short>(code.size()), code.data()};
    if (const long error =
            kernel(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program))
        give_up("cannot install a seccomp filter", error);
}

} // namespace

void trap_system_calls() {
    const auto own = reinterpret_cast<std::uintptr_t>(pest_kernel_return);
    sock_filter code[] = {load(offsetof(seccomp_data, instruction_pointer)),
                          skip(static_cast<std::uint32_t>(own), 0, 2),
                          load(offsetof(seccomp_data, instruction_pointer) + 4),
                          skip(own >> 32U, 2, 0),
                          load(offsetof(seccomp_data, nr)),
                          skip(SYS_rt_sigreturn, 0, 1),
                          give(SECCOMP_RET_ALLOW),
                          give(SECCOMP_RET_TRAP)};
    install(code);
}

void confine_to_this_process() {
    sock_filter code[] = {load(offsetof(seccomp_data, nr)),
                          skip(SYS_execve, 8, 0),
                          skip(SYS_clone, 0, 2),
                          load(offsetof(seccomp_data, args)),
                          BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, CLONE_THREAD, 4, 5),
                          skip(SYS_kill, 1, 0),
                          skip(SYS_tgkill, 0, 2),
                          load(offsetof(seccomp_data, args)),
                          skip(static_cast<std::uint32_t>(kernel(SYS_getpid)), 0, 1),
                          give(SECCOMP_RET_ALLOW),
                          give(SECCOMP_RET_ERRNO | EPERM)};
    install(code);
}

void divert_exit() {
    divert("_exit", reinterpret_cast<void*>(+[](int status) { end_cell(__pest_exited, status & 0xff); }));
}

} // namespace pest::worker
