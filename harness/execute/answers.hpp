// Outcomes as people read and write them.
#pragma once

#include "execute/batch.hpp"
#include "runtime/worker/protocol.hpp"

namespace pest {

// All but the verdict. `replies` is where the outcome's bytes are.
Answer answer_of(const worker::Outcome& outcome, const char* replies, const Signature& signature);

// Names an enumerator that the variant has and the oracle lacks. `signature` is the oracle's.
Answer in_variants_words(Answer answer, const Module& module, const Variant& variant,
                         const Signature& signature);

// Whether a suite's expected answer is this one: the returned value, or the output where there is none.
bool is_expected(std::string_view expected, const worker::Outcome& outcome, const char* replies,
                 const Signature& signature, const Module& module);

// A text answer without the differences that saving a suite can make.
std::string comparable(std::string_view text, bool ignore_case);

// An enumerator's name, in any case and with spaces or hyphens for underscores, or true or false.
std::optional<std::int64_t> named_value(std::string_view typed, const ValueType& type);

} // namespace pest
