// Stands between a forked cell and the kernel. It keeps the cell to its own files and processes, gives it the
// repeatable clock, and notes what it refuses, so that a refusal is never taken for the subject's failure.
#pragma once

#include "runtime/worker/process.hpp"

#include <optional>

namespace pest::worker {

void mediate_system_call(const Interrupted& caller);

// For a call that asks for the time, a process id or random bytes, in place as well.
std::optional<long> repeatable_answer(const SystemCall& call);

// Notes the refusal, and returns what the call does.
long refuse(Reason reason);

inline bool is_duration(const timespec& time) {
    return time.tv_sec >= 0 && time.tv_nsec >= 0 && time.tv_nsec < judge::second;
}

} // namespace pest::worker
