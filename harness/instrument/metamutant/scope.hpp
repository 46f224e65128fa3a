// The variables that code can read at one point of a function.
#pragma once

#include "instrument/metamutant/effects.hpp"

namespace pest::instrument {

// A variable, or a member of one or of *this: reading it has no effect and cannot fail.
struct Readable {
    std::string text;
    const clang::ValueDecl* root = nullptr;
    clang::QualType type;
    bool whole = true; // it is `root` itself
};

std::optional<Readable> readable(const Source& source, const clang::Expr* lvalue);

struct Scope {
    const clang::FunctionDecl* function = nullptr;
    std::vector<const clang::NamedDecl*> declared; // every local name, the innermost last
    std::vector<Readable> known;                   // those initialised or used so far, in scope or not
    std::set<const clang::VarDecl*> escaping;

    void learn(const Readable& variable);
    std::vector<Readable> visible() const; // the latest first
    // Whether it keeps its value all through the expression, whatever that calls.
    bool steady(const Readable& variable, const clang::Expr* expression) const;
};

} // namespace pest::instrument
