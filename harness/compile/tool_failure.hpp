// Clang and its linker end with the same status on a full disk as on a faulty source. This tells them apart.
#pragma once

#include "base/process.hpp"

namespace pest {

// Clang's canonical path. Throws a HostError if it is missing.
fs::path installed_clang();

// Throws a HostError, "cannot `task`: ...", if the machine made a compiler or a linker fail.
void throw_if_host_trouble(const Finished& done, const std::string& task);

} // namespace pest
