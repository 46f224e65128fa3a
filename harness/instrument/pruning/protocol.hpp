// What the pruning tool and compile/pruning_oracle.cpp agree on.
#pragma once

#include <cstdint>

namespace pest::pruning {

// The tool's modes. The last two trace faults: they keep the code as it was written, so that a flag is raised
// at the statement that first leaves another state, and they also note which tests reach each change.
inline constexpr const char* prune = "prune";
inline constexpr const char* trace_file = "trace-file";       // one of several
inline constexpr const char* trace_program = "trace-program"; // the only one

// Why a flag was first raised. Pruning gives only the first.
enum Cause : std::uint8_t { may_differ = 1, differs = 2 };

} // namespace pest::pruning
