// Brings the oracle and its variants to one form, in which a change shows as few instructions.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Module.h>

namespace pest::instrument {

// The name by which a variant's global finds the oracle's: `bug` is `oracle`, also within other names.
std::string common_name(const llvm::GlobalValue& global);

// Whether each function is inlined, by common name.
using InliningChoices = llvm::StringMap<bool>;

// For a module that has been screened. Inlines small functions, or those that the oracle did, and turns
// locals into values. Afterwards every address is a count of bytes, fixed-size locals come first, and only an
// unconditional branch or an unwinding can lead to a block that has another way in.
InliningChoices normalise(llvm::Module& module, InliningChoices of_oracle = {});

// The same promises, but the user's calls stay calls and the user's variables stay in memory, so that each
// assignment can be compared. With `whole_program`, no other file uses its functions and variables.
void make_literal(llvm::Module& module, bool whole_program);

} // namespace pest::instrument
