// Edits of a test's bytes, which reach what the input model never writes. They know no format, only that
// text has numbers, words, and items between repeated separators.
#pragma once

#include <pest/feedback.hpp>
#include <pest/random.hpp>
#include <set>

namespace pest::hunt {

// The constants that the program has compared anything with.
class Dictionary {
  public:
    void learn(const Comparison& comparison);

    std::vector<std::int64_t> numbers;
    std::vector<std::string> words;

  private:
    std::set<std::int64_t> known_numbers_;
    std::set<std::string, std::less<>> known_words_;
};

void edit_text(std::string& text, std::string_view donor, const Dictionary& dictionary, Random& random);

// Edits the text so that the comparison's operands are likely to be equal, or one apart.
void equate_in_text(std::string& text, const Comparison& comparison, Random& random);

} // namespace pest::hunt
