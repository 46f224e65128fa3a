// A guess at which instructions of two functions are the same ones. A bad guess only spares fewer tests.
#pragma once

#include <llvm/IR/Instruction.h>

#include <vector>

namespace pest::instrument {

using Instructions = std::vector<llvm::Instruction*>;

// Keeps the order of both, as a diff does.
std::vector<std::pair<llvm::Instruction*, llvm::Instruction*>> align(const Instructions& own,
                                                                     const Instructions& other);

} // namespace pest::instrument
