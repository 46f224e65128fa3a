// The binary operators that islands evaluate and mutants exchange.
#pragma once

#include "instrument/metamutant/listing.hpp"

#include <array>
#include <clang/Basic/OperatorPrecedence.h>
#include <string_view>

namespace pest::instrument {

// An operator is replaced by the others of its family, which take and give the same types.
enum class Family { arithmetic, relational, logical, bitwise, shift };

struct BinaryForm {
    std::string_view text;
    tables::Op op;
    int level;
    Family family;
};

inline constexpr std::array<BinaryForm, 18> binary_forms{{
    {"+", tables::Op::add, clang::prec::Additive, Family::arithmetic},
    {"-", tables::Op::subtract, clang::prec::Additive, Family::arithmetic},
    {"*", tables::Op::multiply, clang::prec::Multiplicative, Family::arithmetic},
    {"/", tables::Op::divide, clang::prec::Multiplicative, Family::arithmetic},
    {"%", tables::Op::remainder, clang::prec::Multiplicative, Family::arithmetic},
    {"<", tables::Op::less, clang::prec::Relational, Family::relational},
    {"<=", tables::Op::less_equal, clang::prec::Relational, Family::relational},
    {">", tables::Op::greater, clang::prec::Relational, Family::relational},
    {">=", tables::Op::greater_equal, clang::prec::Relational, Family::relational},
    {"==", tables::Op::equal, clang::prec::Equality, Family::relational},
    {"!=", tables::Op::not_equal, clang::prec::Equality, Family::relational},
    {"&&", tables::Op::logical_and, clang::prec::LogicalAnd, Family::logical},
    {"||", tables::Op::logical_or, clang::prec::LogicalOr, Family::logical},
    {"&", tables::Op::bit_and, clang::prec::And, Family::bitwise},
    {"|", tables::Op::bit_or, clang::prec::InclusiveOr, Family::bitwise},
    {"^", tables::Op::bit_xor, clang::prec::ExclusiveOr, Family::bitwise},
    {"<<", tables::Op::shift_left, clang::prec::Shift, Family::shift},
    {">>", tables::Op::shift_right, clang::prec::Shift, Family::shift},
}};

// Null for an assignment, a comma and the like.
constexpr const BinaryForm* binary_form(std::string_view text) {
    for (const BinaryForm& form : binary_forms)
        if (form.text == text)
            return &form;
    return nullptr;
}

} // namespace pest::instrument
