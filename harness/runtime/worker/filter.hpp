// What a worker adds to the confinement that PEST starts it in. Each turns system calls into a SIGSYS, unless
// they come from pest_kernel.
#pragma once

namespace pest::worker {

void trap_system_calls();

// Leaves alone the calls that can do no harm and have the same answer on every run.
void trap_mediated_calls();

} // namespace pest::worker
