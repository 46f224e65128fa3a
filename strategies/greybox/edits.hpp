// Random edits of a choice sequence. Replayed through the input model, the result is still well-formed.
#pragma once

#include <pest/choices.hpp>
#include <pest/feedback.hpp>

namespace pest::greybox {

// value + step, kept within the choice's range.
std::int64_t moved(const Choice& choice, std::int64_t value, std::int64_t step);

// Zero, an end of the range, a power of two or of ten, or a neighbour of one of those.
std::int64_t edge_value(const Choice& choice, Random& random);

inline constexpr std::size_t longest_script = 4096;

// An item is a run of draws from one site to its next. A graft puts one of the donor's before, or in place
// of, one that starts at the same site. Neither list is empty.
void drop_item(Draws& script, Random& random);
void graft_item(Draws& script, const Draws& donor, Random& random);

// One edit: a new value for a draw, or an item dropped, repeated or taken from `donor`.
void edit_choices(Draws& script, const Draws& donor, Random& random);

struct Operands {
    std::int64_t left = 0;
    std::int64_t right = 0;
};

// The unequal integers that a test compared, each pair once.
std::vector<Operands> compared_integers(const Trace& trace);

// Input-to-state replacement: a draw that equals one operand takes the other's value, or a neighbour's.
// Failing that, some quantity moves by their difference.
void equate_operands(Draws& script, Operands operands, Random& random);

} // namespace pest::greybox
