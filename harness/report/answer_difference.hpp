// Where two answers first differ, in pieces short enough to show side by side.
#pragma once

#include <optional>
#include <string>

namespace pest {

struct AnswerDifference {
    std::size_t offset = 0; // in bytes, at the start of a character
    std::size_t line = 1;
    std::size_t column = 1; // in characters
    std::string shared;     // the end of what they share on that line
    std::string left; // the start of the rest of each line, with its line break; empty where an answer ends
    std::string right;
};

std::optional<AnswerDifference> first_difference(std::string_view left, std::string_view right);

// At most about `most_bytes` of an answer, among them the byte at `offset`. Dots stand for what is left out.
std::string excerpt_around(std::string_view answer, std::size_t offset, std::size_t most_bytes);

} // namespace pest
