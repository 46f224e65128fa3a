// A module as a CMake project that needs nothing of PEST.
#pragma once

#include "corpus/module.hpp"

namespace pest {

// `out` is new or empty. See export_kit/README.md for what it then holds.
void export_module(const Module& module, const fs::path& out);

} // namespace pest
