// A guess at which instructions of two functions are the same ones. A bad guess only spares fewer tests.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instruction.h>

#include <vector>

namespace pest::instrument {

using Instructions = std::vector<llvm::Instruction*>;

using Partners = llvm::DenseMap<const llvm::Value*, llvm::Value*>; // either way

// Keeps the order of both, as a diff does. Locals are told apart by their size, and by `partners` if they
// have any.
std::vector<std::pair<llvm::Instruction*, llvm::Instruction*>>
align(const Instructions& own, const Instructions& other, const Partners& partners = Partners());

} // namespace pest::instrument
