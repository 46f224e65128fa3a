// Passes take it that nothing undefined happens, and delete the evidence: an unused read outside an object, a
// branch to `unreachable`. A variant's own build may not. So each such condition is first written out as
// code.
#pragma once

#include <llvm/IR/Function.h>

namespace pest::instrument {

// i8 (pointer, bytes, alignment): stands for an access, and stays when the access is optimised away.
inline constexpr llvm::StringRef access_check = "__pest_access";

void add_explicit_checks(llvm::Function& function);

// Drops the checks of accesses that are certain to be inside a live object. Says whether there were any.
bool drop_proven_checks(llvm::Function& function);

// For when no more passes will run: drops the checks whose access is still there.
void drop_repeated_checks(llvm::Function& function);

// Makes those that are left trap when they fail.
void lower_checks(llvm::Module& module);

} // namespace pest::instrument
