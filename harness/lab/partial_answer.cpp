#include "lab/partial_answer.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace pest {
namespace {

constexpr std::string_view gap_dots = "...";
constexpr std::string_view gap_ellipsis = "\xE2\x80\xA6"; // what a spreadsheet makes of three dots
static_assert(gap_dots.size() == gap_ellipsis.size());
constexpr std::string_view blanks_in_line = " \t";

std::size_t next_gap(std::string_view text) {
    for (std::size_t at = 0; at < text.size(); ++at)
        if (text.substr(at).starts_with(gap_dots) || text.substr(at).starts_with(gap_ellipsis))
            return at;
    return text.npos;
}

// How many of the opening lines or words of `expected` are right. They point into it.
std::size_t right_opening(std::string_view expected, const std::vector<std::string_view>& units,
                          char separator, std::string_view answer, bool gaps_allowed) {
    const auto is_right = [&](std::string_view last) {
        const std::string opening =
            std::string(expected.substr(0, last.end() - expected.begin())) + separator;
        return gaps_allowed ? PartialAnswer(opening + std::string(gap_dots)).describes(answer)
                            : (std::string(answer) + separator).starts_with(opening);
    };
    return std::ranges::partition_point(units, is_right) - units.begin();
}

} // namespace

PartialAnswer::PartialAnswer(std::string_view expected) {
    for (bool first = true, last = false; !last; first = false) {
        const std::size_t gap = next_gap(expected);
        last = gap == expected.npos;
        std::string_view text = expected.substr(0, gap);
        expected.remove_prefix(last ? expected.size() : gap + gap_dots.size());

        Piece piece;
        if (!first) {
            const std::size_t blanks = std::min(text.find_first_not_of(blanks_in_line), text.size());
            text.remove_prefix(blanks);
            piece.before = text.starts_with('\n') ? Edge::line : blanks > 0 ? Edge::word : Edge::anywhere;
            text.remove_prefix(piece.before == Edge::line ? 1 : 0);
        }
        if (!last) {
            const std::size_t blanks = text.size() - (text.find_last_not_of(blanks_in_line) + 1);
            text.remove_suffix(blanks);
            piece.after = text.ends_with('\n') ? Edge::line : blanks > 0 ? Edge::word : Edge::anywhere;
            text.remove_suffix(piece.after == Edge::line ? 1 : 0);
        }
        piece.text = text;
        pieces_.push_back(std::move(piece));
    }
}

bool PartialAnswer::Piece::stands_at(std::string_view answer, std::size_t at) const {
    const auto is_edge = [](Edge edge, char beside) {
        return edge == Edge::anywhere || beside == '\n' ||
               (edge == Edge::word && blanks_in_line.find(beside) != blanks_in_line.npos);
    };
    const std::size_t end = at + text.size();
    return answer.substr(at).starts_with(text) &&
           (text.empty() || ((at == 0 || is_edge(before, answer[at - 1])) &&
                             (end == answer.size() || is_edge(after, answer[end]))));
}

bool PartialAnswer::states_nothing() const {
    return std::ranges::all_of(pieces_, [](const Piece& piece) { return trim(piece.text).empty(); });
}

bool PartialAnswer::fit(const std::vector<Piece>& pieces, std::string_view answer) {
    if (pieces.size() == 1)
        return answer == pieces[0].text;
    if (!pieces[0].stands_at(answer, 0))
        return false;
    // Each piece takes its earliest place, which leaves the most room for the rest.
    std::size_t from = pieces[0].text.size();
    for (std::size_t index = 1; index + 1 < pieces.size(); ++index) {
        const Piece& piece = pieces[index];
        std::size_t at = answer.find(piece.text, from);
        while (at != answer.npos && !piece.stands_at(answer, at))
            at = answer.find(piece.text, at + 1);
        if (at == answer.npos)
            return false;
        from = at + piece.text.size();
    }
    const Piece& last = pieces.back();
    return from + last.text.size() <= answer.size() &&
           last.stands_at(answer, answer.size() - last.text.size());
}

bool PartialAnswer::describes(std::string_view answer) const {
    // A gap at either end may stand for nothing, and then the answer has lost the white space beside it.
    for (const bool from_start : {false, true})
        for (const bool to_end : {false, true}) {
            std::vector<Piece> pieces = pieces_;
            if (from_start && pieces.size() > 1 && pieces.front().text.empty()) {
                pieces.erase(pieces.begin());
                pieces.front().text.erase(0, pieces.front().text.find_first_not_of(white_space));
            }
            if (to_end && pieces.size() > 1 && pieces.back().text.empty()) {
                pieces.pop_back();
                pieces.back().text.erase(pieces.back().text.find_last_not_of(white_space) + 1);
            }
            if (fit(pieces, answer))
                return true;
        }
    return false;
}

std::string where_answer_differs(std::string_view expected, std::string_view answer, bool gaps_allowed) {
    const std::vector<std::string_view> lines = split(expected, '\n');
    const std::vector<std::string_view> words = split_words(expected);
    const bool by_word = lines.size() == 1 && answer.find('\n') == answer.npos;
    if (words.empty() || (by_word && words.size() == 1 && split_words(answer).size() <= 1))
        return {};
    const std::vector<std::string_view>& units = by_word ? words : lines;
    const char* const unit = by_word ? "word" : "line";
    const std::size_t right = right_opening(expected, units, by_word ? ' ' : '\n', answer, gaps_allowed);
    return right == units.size() ? fmt::format("the right one goes on after its {} {}", unit, right)
                                 : fmt::format("it first differs at its {} {}", unit, right + 1);
}

} // namespace pest
