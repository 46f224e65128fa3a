// Loading LLVM takes longer than compiling or linking a small file, so Clang and its linker are each loaded
// once for each thread that needs them, and forked for each job.
#pragma once

#include "base/process.hpp"

namespace pest {

// As run_program with no input, for a dynamically linked program that is named by its absolute path.
// Given a `library`, the main in that is run instead.
Finished run_preloaded(const Launch& launch, const fs::path& library = {});

} // namespace pest
