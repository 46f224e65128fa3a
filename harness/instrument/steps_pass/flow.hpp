// The control flow of a file before optimisation, for telling where a variant parts from its oracle.
// compile/divergence.cpp reads it, and describes its format.
#pragma once

#include <llvm/IR/Module.h>

namespace pest::instrument {

// Adds the summary to the object file, in a section that the linker drops.
void summarise_flow(llvm::Module& module);

// If the file defines __pest_marks, pairs of a block's number and an index, makes each of those blocks set
// that byte of __pest_reached.
void mark_blocks(llvm::Module& module);

} // namespace pest::instrument
