// How the probes find an element of an array or a standard container by themselves.
#pragma once

#include "instrument/metamutant/source.hpp"

namespace pest::instrument {

// The element's size, and above it the limit that the array-bounds check puts on an index.
std::optional<tables::Bits> pointer_step(const Source& source, const clang::Expr* pointer, bool accessed);

struct Subscript {
    const clang::Expr* container;
    const clang::Expr* index;
    tables::Op op; // of the node that gives the element's address from the container's
    tables::Bits value;
};

// Empty unless it is the [] of libstdc++'s vector, string, string_view or array.
std::optional<Subscript> standard_subscript(const Source& source, const clang::Expr* lvalue);

} // namespace pest::instrument
