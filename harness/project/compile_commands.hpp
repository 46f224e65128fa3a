// A file's flags from a build's compile_commands.json.
#pragma once

#include "corpus/module.hpp"

namespace pest {

// Gives each file the flags of its first entry that decide what its source means: macros, include folders,
// the standard and the like. `build` is the database or its folder. A file with no entry is an Error.
void read_compile_commands(const fs::path& build, std::vector<SourceFile>& files);

} // namespace pest
