// What a worker adds to the confinement that PEST starts it in.
#pragma once

namespace pest::worker {

// Turns each system call that does not come from pest_kernel into a SIGSYS.
void trap_system_calls();

// Keeps this process from starting another and from signalling any but itself.
void confine_to_this_process();

// Makes _exit end the cell, so that a probe's end hook runs.
void divert_exit();

} // namespace pest::worker
