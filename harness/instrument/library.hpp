// Which functions of the C and C++ libraries change nothing. Mutation and the transformations both rely on
// it.
#pragma once

#include <clang/AST/ExprCXX.h>

namespace pest::instrument {

// Whether `wanted` holds for the statement or anything in it.
bool any_within(const clang::Stmt* statement, llvm::function_ref<bool(const clang::Stmt*)> wanted);

bool is_library(const clang::FunctionDecl& function);

// A function of the C library that only computes, such as sqrt or strlen. It may still set errno.
bool is_pure_builtin(const clang::FunctionDecl& function);
bool sets_errno(const clang::FunctionDecl& function);

// An accessor or comparison of the standard library, whose body may hold assertions that look like effects.
bool is_standard_query(const clang::FunctionDecl& function);

// Whether the library's code calls a function of the program's, such as its operator<, for which `wanted`
// holds. That is given null for a call through a pointer.
bool calls_back(const clang::FunctionDecl& library,
                llvm::function_ref<bool(const clang::FunctionDecl*)> wanted);

} // namespace pest::instrument
