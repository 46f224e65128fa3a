// Linked into the targets of PEST's own campaigns: counts executions, and hands each report to PEST.
#include "campaign.hpp"

#include "judge.hpp"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace pest::judge {
namespace {

Board* board = nullptr;
bool fork_server = false;
bool introduced = false;

void send(Event event) {
    board->process = getpid();
    if (write(socket_descriptor, &event, 1) != 1 || read(socket_descriptor, &event, 1) != 1)
        _exit(1);
}

// AFL++'s fork server leaves its process group, and its shared memory would outlive it.
void end_with_parent() {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (const char* variable : {"__AFL_SHM_ID", "__AFL_SHM_FUZZ_ID", "__AFL_CMPLOG_SHM_ID"})
        if (const char* segment = std::getenv(variable))
            shmctl(std::atoi(segment), IPC_RMID, nullptr);
    fork_server = false;
}

// The process that runs the variant may read files and use memory, and signal only itself.
void confine() {
    const auto load = [](std::size_t at) {
        return sock_filter{BPF_LD | BPF_W | BPF_ABS, 0, 0, std::uint32_t(at)};
    };
    const auto skip_unless = [](std::uint32_t value, std::uint8_t count) {
        return sock_filter{BPF_JMP | BPF_JEQ | BPF_K, 0, count, value};
    };
    const sock_filter allow{BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW};
    const sock_filter deny{BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ERRNO | EPERM};
    std::vector<sock_filter> code{load(offsetof(seccomp_data, nr))};
    for (const int call :
         {SYS_read,           SYS_write,        SYS_writev,      SYS_lseek,         SYS_close,
          SYS_fstat,          SYS_newfstatat,   SYS_mmap,        SYS_munmap,        SYS_mremap,
          SYS_mprotect,       SYS_madvise,      SYS_brk,         SYS_futex,         SYS_rt_sigaction,
          SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack, SYS_setitimer,     SYS_getpid,
          SYS_gettid,         SYS_getrusage,    SYS_getrandom,   SYS_clock_gettime, SYS_exit_group})
        code.insert(code.end(), {skip_unless(call, 1), allow});
    code.insert(code.end(), {skip_unless(SYS_tgkill, 4), load(offsetof(seccomp_data, args[0])),
                             skip_unless(getpid(), 1), allow, deny});
    code.insert(code.end(), {skip_unless(SYS_openat, 4),
                             load(offsetof(seccomp_data, args[2])),
                             {BPF_ALU | BPF_AND | BPF_K, 0, 0, O_ACCMODE | O_CREAT | O_TRUNC},
                             skip_unless(O_RDONLY, 1),
                             allow,
                             deny});
    const sock_fprog program{static_cast<unsigned short>(code.size()), code.data()};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program) != 0) {
        std::perror("seccomp");
        _exit(1);
    }
}

[[gnu::constructor]] void join_campaign() {
    end_with_parent();
    fork_server = std::getenv("__AFL_SHM_ID") != nullptr;
    pthread_atfork(nullptr, nullptr, end_with_parent);
    board = static_cast<Board*>(
        mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED, board_descriptor, 0));
    if (board == MAP_FAILED)
        _exit(1);
}

} // namespace

bool may_cut_test() { return true; }

bool on_input() {
    if (fork_server) // it tries one input of its own before it starts
        return false;
    if (!introduced) {
        confine();
        send(Event::new_process);
    }
    introduced = true;
    if (board->executions == board->budget)
        send(Event::budget_spent);
    ++board->executions;
    return true;
}

void on_invalid() { ++board->invalid; }

void on_slow(std::string_view test) { on_report(test); }

void on_report(std::string_view test) {
    board->size = test.copy(board->test.data(), board->test.size());
    send(Event::report);
}

} // namespace pest::judge
