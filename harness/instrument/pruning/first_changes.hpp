// Where a test first executes what a variant has changed.
#pragma once

#include "instrument/pruning/pairing.hpp"

namespace pest::instrument {

// Walks two functions in literal form side by side, along every path, for as long as they agree. Returns the
// oracle's instructions at which they first do not. A run that passes none of them is the same on both sides.
std::vector<llvm::Instruction*> first_changes(llvm::Function& oracle, llvm::Function& variant,
                                              const Pairing& pairing);

} // namespace pest::instrument
