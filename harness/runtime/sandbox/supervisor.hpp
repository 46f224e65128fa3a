// The first process of a sandbox for tests: it runs each request, watches it, and clears up after it.
#pragma once

#include "runtime/sandbox/mounts.hpp"

namespace pest::sandbox {

[[noreturn]] void supervise(Mounts& mounts);

} // namespace pest::sandbox
