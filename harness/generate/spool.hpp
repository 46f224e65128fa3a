// Drains a pipe on a thread of its own, so that its writer need not wait while the reader is busy.
#pragma once

#include "base/files.hpp"

#include <thread>

namespace pest {

// Passes what arrives on `from` to the socket `to`, keeping up to `lines` lines or 64 MiB in between. The
// thread ends when all is passed on, or when the other end of `to` is closed.
std::jthread spool(Descriptor from, Descriptor to, std::size_t lines);

} // namespace pest
