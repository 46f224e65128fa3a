#include "report/answer_difference.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace pest {
namespace {

constexpr std::size_t context_bytes = 60;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80; }

std::size_t character_start(std::string_view text, std::size_t at) {
    while (at > 0 && at < text.size() && continues_character(text[at]))
        --at;
    return at;
}

std::size_t line_start(std::string_view text, std::size_t at) { return text.substr(0, at).rfind('\n') + 1; }

std::string rest_of_line(std::string_view text) {
    return abridged(text.substr(0, std::min(text.find('\n'), text.size()) + 1), context_bytes);
}

} // namespace

std::optional<AnswerDifference> first_difference(std::string_view left, std::string_view right) {
    if (left == right)
        return std::nullopt;
    const std::size_t equal_bytes = std::ranges::mismatch(left, right).in1 - left.begin();
    const std::size_t at = std::min(character_start(left, equal_bytes), character_start(right, equal_bytes));
    const std::string_view shared = left.substr(0, at).substr(line_start(left, at));
    const std::size_t cut = character_start(shared, shared.size() - std::min(shared.size(), context_bytes));
    return AnswerDifference{at,
                            1 + static_cast<std::size_t>(std::ranges::count(left.substr(0, at), '\n')),
                            1 + shared.size() - std::ranges::count_if(shared, continues_character),
                            std::string(cut > 0 ? "..." : "").append(shared.substr(cut)),
                            rest_of_line(left.substr(at)),
                            rest_of_line(right.substr(at))};
}

std::string excerpt_around(std::string_view answer, std::size_t offset, std::size_t most_bytes) {
    const std::size_t lead = most_bytes / 2;
    if (offset <= lead)
        return abridged(answer, most_bytes);
    const std::size_t line = line_start(answer, offset - lead / 2);
    const bool whole_lines = line >= offset - lead;
    const std::size_t start = whole_lines ? line : character_start(answer, offset - lead / 2);
    return (whole_lines ? "...\n" : "...") + abridged(answer.substr(start), most_bytes);
}

} // namespace pest
