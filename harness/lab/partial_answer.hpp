// Expected answers that state only part of a long text: `...` stands for what is left out.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pest {

// A gap stands for any text, or none. A line break or a blank beside it must be a line's or a word's edge
// in the answer too, so "bill 15 ..." does not describe "bill 150".
class PartialAnswer {
  public:
    explicit PartialAnswer(std::string_view expected);

    bool has_gaps() const { return pieces_.size() > 1; }
    bool states_nothing() const;
    bool describes(std::string_view answer) const; // which is trimmed

  private:
    enum class Edge { anywhere, word, line };
    struct Piece {
        std::string text;
        Edge before = Edge::anywhere;
        Edge after = Edge::anywhere;

        bool stands_at(std::string_view answer, std::size_t at) const;
    };

    static bool fit(const std::vector<Piece>& pieces, std::string_view answer);

    std::vector<Piece> pieces_; // with a gap between each two
};

// Where a wrong expected answer goes wrong, as a clause that gives nothing of the right one.
// Empty if each is a single word. Both texts must be trimmed alike, and in one case if case does not matter.
std::string where_answer_differs(std::string_view expected, std::string_view answer, bool gaps_allowed);

} // namespace pest
