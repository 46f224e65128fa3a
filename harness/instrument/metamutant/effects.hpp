// What code can change: side effects, variables that escape, and stores that nothing reads.
#pragma once

#include "instrument/metamutant/source.hpp"

#include <map>
#include <set>

namespace pest::instrument {

// The left side of a built-in assignment, increment or decrement; null for anything else.
const clang::Expr* assigned_by(const clang::Stmt* statement);

// The variable that the expression merely names, or null.
const clang::VarDecl* named_variable(const clang::Expr* expression);

class Effects {
  public:
    // `errno_is_read`: whether the program may look at what sqrt and its like leave in errno.
    explicit Effects(bool errno_is_read) : errno_is_read_(errno_is_read) {}

    // False only if leaving the code out would leave the same state.
    bool has(const clang::Stmt* code) { return has(code, false); }
    // Whether a probe may call it with any arguments to see what it gives: it has no effects and surely ends.
    bool can_try(const clang::FunctionDecl* callee);

  private:
    bool has(const clang::Stmt* code, bool in_callee);
    bool of_call(const clang::FunctionDecl* callee);

    bool errno_is_read_;
    std::map<const clang::FunctionDecl*, bool> known_;
};

// Adds the variables that the code uses other than by reading or assigning them by name.
void find_escapes(const clang::Stmt* code, std::set<const clang::VarDecl*>& escaping);

// The assignments (as statements) and initialisations (as variables) whose value is never read.
std::set<const void*> dead_stores(const clang::FunctionDecl& function,
                                  const std::set<const clang::VarDecl*>& escaping);

} // namespace pest::instrument
