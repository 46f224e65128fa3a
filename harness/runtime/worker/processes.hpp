// The processes of a forked cell. They know each other by repeatable ids, and can reach no other.
#pragma once

#include "runtime/worker/process.hpp"

#include <optional>

namespace pest::worker {

inline constexpr int first_process_id = 1000;

// For a call that starts, ends, waits for or signals a process.
std::optional<long> answer_about_processes(const SystemCall& call);

// The first process's result is the cell's, unless one of the others fails a check or passes a limit.
[[noreturn]] void end_process(__pest_result result);
[[noreturn]] void die_of(int signal);

void kill_cell_processes(); // but for the caller

} // namespace pest::worker
