// Signals and failed checks, and the reasons that they give a crash.
#pragma once

#include "runtime/worker/process.hpp"

#include <csignal>

namespace pest::worker {

// What each way of isolating cells adds to the handling of signals.
struct FaultHooks {
    bool (*admit_write)(char* address) = nullptr; // whether the faulting access may be tried again
    void (*answer_call)(const Interrupted&) = nullptr;
    struct sigaction own_segv_handler{}; // the subject's, which the worker's must go on standing in front of
};
extern FaultHooks fault_hooks;

void watch_for_faults();

// Ends the cell, unless a probe was only trying the access out.
[[noreturn]] void fault(Reason reason);

} // namespace pest::worker
