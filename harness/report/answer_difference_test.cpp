#include "report/answer_difference.hpp"

#include "testing/testing.hpp"

using namespace pest;

TEST_CASE("the first difference of two answers is found by line and character") {
    const AnswerDifference accent = first_difference("a\nné é!\nz", "a\nné è!\nz").value();
    CHECK(accent.line == 2);
    CHECK(accent.column == 4);
    CHECK(accent.shared + '|' + accent.left + '|' + accent.right == "né |é!\n|è!\n");
    const AnswerDifference ending = first_difference("7\n", "7").value();
    CHECK(ending.shared + '|' + ending.left + '|' + ending.right == "7|\n|");
    CHECK_FALSE(first_difference("same", "same"));
}

TEST_CASE("the excerpt of a long answer holds its first difference") {
    for (const char filler : {'\n', 'x'})
        for (const std::size_t same : {0, 49, 50, 51, 99, 100, 5000}) {
            const std::string start(same, filler);
            const std::string answer = start + "HERE" + std::string(5000, filler);
            const std::string shown =
                excerpt_around(answer, first_difference(answer, start).value().offset, 100);
            CHECK(testing::contains(shown, "HERE"));
            CHECK(shown.size() < 110);
        }
}
