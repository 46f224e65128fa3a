#include "runtime/worker/mediator.hpp"

#include "runtime/worker/faults.hpp"
#include "runtime/worker/large_blocks.hpp"
#include "runtime/worker/processes.hpp"
#include "runtime/worker/scratch.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <linux/futex.h>
#include <strings.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>

namespace pest::worker {
namespace {

constexpr std::uint64_t bit_of(int signal) { return std::uint64_t{1} << (signal - 1); }
constexpr std::uint64_t workers_signals = bit_of(SIGSYS) | bit_of(SIGSEGV);

// The mask that counts is the one that comes back when this handler returns.
long change_signal_mask(const SystemCall& call, std::uint64_t& blocked) {
    const std::uint64_t before = blocked;
    if (const auto* const given = call.pointer<std::uint64_t>(1)) {
        const int how = call.integer(0);
        blocked = how == SIG_BLOCK ? blocked | *given : how == SIG_UNBLOCK ? blocked & ~*given : *given;
        blocked &= ~workers_signals;
    }
    if (auto* const old = call.pointer<std::uint64_t>(2))
        *old = before;
    return 0;
}

long change_signal_action(SystemCall call) {
    struct KernelAction {
        void (*handler)(int, siginfo_t*, void*);
        unsigned long flags;
        void* restorer;
        std::uint64_t mask;
    };
    KernelAction action{};
    if (call.words[1] != 0)
        action = *call.pointer<KernelAction>(1);
    if (call.integer(0) != SIGSEGV && call.integer(0) != SIGSYS) {
        action.mask &= ~workers_signals;
        call.words[1] = call.words[1] != 0 ? reinterpret_cast<long>(&action) : 0;
        return call.make();
    }
    struct sigaction& own = fault_hooks.own_segv_handler;
    if (auto* const old = call.pointer<KernelAction>(2))
        *old = {call.integer(0) == SIGSEGV ? own.sa_sigaction : nullptr};
    if (call.integer(0) == SIGSEGV && call.words[1] != 0) {
        own.sa_sigaction = action.handler;
        own.sa_flags = static_cast<int>(action.flags);
    }
    return 0;
}

// Other threads and processes may be at work, so the wait is real. One that runs its course moves the
// repeatable clock to its end. `time` is the index of the call's timespec.
long wait_for_real(SystemCall call, int time, std::optional<clockid_t> absolute, long when_over) {
    if (call.words[time] == 0 || !is_duration(*call.pointer<timespec>(time)))
        return call.make();
    const std::int64_t start = judge::world.elapsed;
    std::int64_t duration = judge::nanoseconds_of(*call.pointer<timespec>(time));
    timespec real{};
    if (absolute) {
        duration = std::max<std::int64_t>(duration - judge::read_clock(*absolute), 0);
        kernel(SYS_clock_gettime, *absolute, &real);
        real = judge::timespec_of(judge::nanoseconds_of(real) + duration);
        call.words[time] = reinterpret_cast<long>(&real);
    }
    const long result = call.make();
    if (result == when_over)
        judge::let_time_pass(start + duration - judge::world.elapsed);
    return result;
}

long wait_on_futex(const SystemCall& call) {
    const int operation = call.integer(1) & FUTEX_CMD_MASK;
    const clockid_t clock = (call.integer(1) & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    if (operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET)
        return call.make();
    return wait_for_real(call, 3, operation == FUTEX_WAIT ? std::nullopt : std::optional(clock), -ETIMEDOUT);
}

// The kernel does not fault a large block's pages in, so that is done for it, a piece at a time.
long transfer_large(SystemCall call) {
    constexpr long piece = 16 * chunk_bytes;
    long done = 0;
    for (long left = call.words[2]; left > 0;) {
        call.words[2] = std::min(left, piece);
        for (long at = 0; at < call.words[2] + static_cast<long>(chunk_bytes); at += chunk_bytes)
            commit_large_block(call.pointer<char>(1) + std::min(at, call.words[2] - 1));
        const long moved = call.make();
        if (moved < 0)
            return done != 0 ? done : moved;
        done += moved;
        left = moved == call.words[2] ? left - moved : 0;
        call.words[1] += moved;
        call.words[3] += moved; // the offset, for the calls that have one
    }
    return done;
}

long answer_to(const Interrupted& caller) {
    const SystemCall call = caller.call();
    for (const auto answerer : {repeatable_answer, answer_about_processes, answer_about_files})
        if (const std::optional<long> answer = answerer(call))
            return *answer;
    switch (call.number) {
    case SYS_read:
    case SYS_write:
    case SYS_pread64:
    case SYS_pwrite64:
        return transfer_large(call);
    case SYS_rt_sigprocmask:
        return change_signal_mask(call, caller.blocked_signals());
    case SYS_rt_sigaction:
        return change_signal_action(call);
    case SYS_futex:
        return wait_on_futex(call);
    case SYS_nanosleep:
        return wait_for_real(call, 0, std::nullopt, 0);
    case SYS_clock_nanosleep:
        return wait_for_real(
            call, 2, (call.integer(1) & TIMER_ABSTIME) != 0 ? std::optional(call.integer(0)) : std::nullopt,
            0);
    case SYS_ppoll:
        return wait_for_real(call, 2, std::nullopt, 0);
    case SYS_pselect6:
        return wait_for_real(call, 4, std::nullopt, 0);
    case SYS_poll: {
        const long ready = call.make();
        judge::let_time_pass(ready == 0 ? call.integer(2) * (judge::second / 1000) : 0);
        return ready;
    }
    case SYS_socket:
    case SYS_socketpair:
        return refuse(Reason::refused_socket);
    case SYS_ioctl: { // a plain build that is given files, and no terminal, hears the same
        const long result = call.make();
        return result == -EPERM ? -ENOTTY : result;
    }
    default: // PEST's own filter decides
        const long result = call.make();
        return result == -EPERM ? refuse(Reason::refused_call) : result;
    }
}

// Students' programs often give these to the console. On Linux they print nothing to a file, and fail.
bool is_console_command(const char* command) {
    const std::size_t length = std::strcspn(command, " >");
    return std::ranges::any_of(
        std::initializer_list<const char*>{"pause", "cls", "clear", "color", "chcp", "title"},
        [&](const char* name) {
            return length == std::strlen(name) && strncasecmp(command, name, length) == 0;
        });
}

} // namespace

void mediate_system_call(const Interrupted& caller) {
    caller.answer(process.forked ? answer_to(caller) : caller.call().make());
}

std::optional<long> repeatable_answer(const SystemCall& call) {
    constexpr std::int64_t tick = judge::second / 100;
    switch (call.number) {
    case SYS_getpid:
        return first_process_id + process.number;
    case SYS_getppid:
        return process.number == 0 ? first_process_id - 1 : first_process_id + process.parent;
    case SYS_getrandom:
        judge::fill_randomly(call.pointer<void>(0), call.words[1]);
        return call.words[1];
    case SYS_clock_gettime:
        return clock_gettime(call.integer(0), call.pointer<timespec>(1));
    case SYS_gettimeofday:
        return call.words[0] != 0 ? gettimeofday(call.pointer<timeval>(0), nullptr) : 0;
    case SYS_time:
        return time(call.pointer<time_t>(0));
    case SYS_times:
        if (auto* const spent = call.pointer<tms>(0))
            *spent = {judge::read_clock(CLOCK_PROCESS_CPUTIME_ID) / tick};
        return judge::read_clock(CLOCK_MONOTONIC) / tick;
    case SYS_getrusage: {
        const timespec spent = judge::timespec_of(judge::read_clock(CLOCK_PROCESS_CPUTIME_ID));
        *call.pointer<rusage>(1) = {.ru_utime = {spent.tv_sec, spent.tv_nsec / 1000}};
        return 0;
    }
    default:
        return std::nullopt;
    }
}

long refuse(Reason reason) {
    if (process.capture->refusal == Reason::none)
        process.capture->refusal = reason;
    return -EPERM;
}

} // namespace pest::worker

extern "C" [[gnu::visibility("default")]] int system(const char* command) {
    constexpr int not_found = 127 << 8;
    if (command != nullptr && !pest::worker::is_console_command(command))
        pest::worker::refuse(pest::Reason::refused_program);
    return not_found;
}
