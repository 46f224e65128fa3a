#include "runtime/worker/processes.hpp"

#include "runtime/worker/mediator.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <sched.h>
#include <span>
#include <sys/resource.h>
#include <sys/wait.h>

namespace pest::worker {
namespace {

std::span<int> real_ids() {
    Capture& capture = *process.capture;
    return {capture.processes, std::min<std::size_t>(capture.process_count, Capture::most_processes)};
}

// 0 if it is none of the cell's. The worker's group holds no others, so an id that has been used again is
// told.
long real_id(long id) {
    const auto number = static_cast<std::size_t>(id - first_process_id);
    const int real = number < real_ids().size() ? real_ids()[number] : 0;
    return real > 0 && kernel(SYS_getpgid, real) == kernel(SYS_getpgid, 0) ? real : 0;
}

long repeatable_id(long real) {
    const auto found = std::find(real_ids().rbegin(), real_ids().rend(), real);
    return real > 0 ? first_process_id + (found.base() - real_ids().begin() - 1) : real;
}

long start_process(SystemCall call) {
    if (call.number != SYS_clone)
        call = {SYS_clone, {SIGCHLD}};
    if ((call.words[0] & CLONE_VM) != 0) // as posix_spawn and popen do
        return refuse(Reason::refused_program);
    const std::uint32_t number = process.capture->process_count++;
    if (number >= Capture::most_processes)
        fail_cell(Reason::process_limit);
    // The child must know its number before it takes a signal. Leaving this handler brings the mask back.
    const std::uint64_t all_signals = ~std::uint64_t{0};
    kernel(SYS_rt_sigprocmask, SIG_SETMASK, &all_signals, 0, sizeof all_signals);
    const long child = call.make();
    if (child < 0)
        return refuse(Reason::refused_call), child;
    process.capture->processes[number] = static_cast<int>(child != 0 ? child : kernel(SYS_getpid));
    if (child != 0)
        return first_process_id + number;
    process.parent = process.number;
    process.number = number;
    // The cell may have failed before this process could be told.
    if (process.capture->result.__pest_how == __pest_failed)
        kernel(SYS_exit_group, 0);
    return 0;
}

long send_signal(SystemCall call) {
    const int id = call.integer(0);
    if (call.number == SYS_kill && id == 0) { // its whole group, and itself last
        for (std::size_t number = 0; number < real_ids().size(); ++number)
            if (number != process.number)
                send_signal({SYS_kill, {static_cast<long>(first_process_id + number), call.words[1]}});
        return send_signal({SYS_kill, {first_process_id + process.number, call.words[1]}});
    }
    if (static_cast<std::size_t>(id - first_process_id) >= real_ids().size())
        return refuse(Reason::refused_signal);
    call.words[0] = real_id(id);
    return call.words[0] != 0 ? call.make() : -ESRCH;
}

long wait_for_process(SystemCall call) {
    const bool by_kind = call.number == SYS_waitid;
    long& id = call.words[by_kind ? 1 : 0];
    if (by_kind ? call.integer(0) == P_PID : call.integer(0) > 0)
        if (id = real_id(static_cast<int>(id)); id == 0)
            return -ECHILD;
    const long result = call.make();
    if (auto* const usage = call.pointer<rusage>(by_kind ? 4 : 3); usage != nullptr && result >= 0)
        *usage = {};
    if (auto* const info = call.pointer<siginfo_t>(2); by_kind && info != nullptr && result == 0)
        info->si_pid = static_cast<int>(repeatable_id(info->si_pid));
    return by_kind ? result : repeatable_id(result);
}

} // namespace

std::optional<long> answer_about_processes(const SystemCall& call) {
    switch (call.number) {
    case SYS_clone:
    case SYS_fork:
    case SYS_vfork:
        return start_process(call);
    case SYS_execve:
    case SYS_execveat:
        return refuse(Reason::refused_program);
    case SYS_kill:
    case SYS_tgkill:
        return send_signal(call);
    case SYS_wait4:
    case SYS_waitid:
        return wait_for_process(call);
    case SYS_exit_group:
        exit_cell(call.integer(0));
    default:
        return std::nullopt;
    }
}

void end_process(__pest_result result) {
    Capture& capture = *process.capture;
    const bool failed = result.__pest_how == __pest_failed;
    if ((process.number == 0 || failed) && capture.result.__pest_how != __pest_failed)
        capture.result = result;
    if (failed)
        kill_cell_processes();
    kernel(SYS_exit_group, result.__pest_how == __pest_exited ? result.__pest_bits : 0);
    __builtin_unreachable();
}

void die_of(int signal) {
    const long by_default[4] = {};
    kernel(SYS_rt_sigaction, signal, by_default, 0, sizeof(std::uint64_t));
    kernel(SYS_kill, kernel(SYS_getpid), signal);
    kernel(SYS_exit_group, 128 + signal);
    __builtin_unreachable();
}

void kill_cell_processes() {
    for (std::size_t number = 0; number < real_ids().size(); ++number)
        if (const long id = real_id(static_cast<long>(first_process_id + number));
            id != 0 && id != kernel(SYS_getpid))
            kernel(SYS_kill, id, SIGKILL);
}

} // namespace pest::worker
