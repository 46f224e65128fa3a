// What the compiler itself evaluates, where no probe can run.
#pragma once

#include <clang/AST/ASTContext.h>
#include <set>

namespace pest::instrument {

// The functions, and the fields with default initialisers, that constant expressions of the user's may use.
std::set<const clang::Decl*> used_at_compile_time(clang::ASTContext& context);

} // namespace pest::instrument
