// Standard streams, a test's files and the module's data, in memory. Whatever else a cell asks of the kernel
// defers it.
#pragma once

#include "runtime/worker/process.hpp"

namespace pest::worker {

// From now on no system call of the subject's reaches the kernel.
void emulate_system_calls();
void answer_system_call(const Interrupted& caller);

// For a whole program's input, in the batch; null for a function, which has no files and an empty input.
void open_streams(const char* program_input);
extern bool streams_used; // since they were opened

} // namespace pest::worker
