#pragma once

#include <llvm/IR/Function.h>

namespace pest::instrument {

// Makes each local that is not set, and a missing return value, hold the bytes of __pest_unset. The optimiser
// cannot know those, so it folds nothing that depends on them, and the worker can change them from one run to
// the next. Clang has to be told to zero unset locals, since the stores that it adds for that mark the
// places.
void fill_unset_locals(llvm::Function& function);

} // namespace pest::instrument
