#include "lab/partial_answer.hpp"
#include "testing/testing.hpp"

#include <pest/random.hpp>

using namespace pest;

TEST_CASE("a gap stands for any text, and keeps the edges of words and lines") {
    const std::string log = "1 start up\n4 at 1\n  6 at 2\nbill 150";
    for (const char* part :
         {"1 start up\n...", "...\n4 at 1\n...", "1 start up\n...\n4 at 1\n...", "...\n  6 at 2\n...",
          "... up ... 6 at 2 ...", "...bill 15...", "\xE2\x80\xA6 150", "...\n...\nbill 150\n..."})
        CHECK_MESSAGE(PartialAnswer(part).describes(log), std::string(part));
    for (const char* part :
         {"4 at 1\n...", "... bill 15 ...", "...\nat 1\n...", "...\n4 at\n...", "...\n6 at 2\n...",
          "... 6 at 2 ... 4 at 1 ...", "... 150 ... 150", "1 start up"})
        CHECK_FALSE_MESSAGE(PartialAnswer(part).describes(log), std::string(part));
    CHECK(PartialAnswer("...\n ... ").states_nothing());
    CHECK(PartialAnswer("...\n  1\n1 2 1\n\n...").describes("1\n1 2 1"));
    CHECK_FALSE(PartialAnswer("ab...ba").describes("aba"));
}

TEST_CASE("leaving any stretches out of an answer describes it") {
    Random random(7);
    for (int round = 0; round < 2000; ++round) {
        std::string answer;
        std::string part;
        for (std::size_t size = random.index(20); size > 0; --size) {
            answer += "aab \n"[random.index(5)];
            if (random.index(4) != 0)
                part += answer.back();
            else if (!part.ends_with('.'))
                part += "...";
        }
        REQUIRE_MESSAGE(PartialAnswer(part).describes(answer), part);
    }
}

TEST_CASE("a wrong answer is placed by line, or by word if it has one line") {
    CHECK(where_answer_differs("a\nx\nc", "a\nb\nc", false) == "it first differs at its line 2");
    CHECK(where_answer_differs("a\nb", "a\nbb", false) == "it first differs at its line 2");
    CHECK(where_answer_differs("a\nb", "a\nb\nc", false) == "the right one goes on after its line 2");
    CHECK(where_answer_differs("a\nb\nc", "a\nb", false) == "it first differs at its line 3");
    CHECK(where_answer_differs("...\nc\nx\n...", "a\nb\nc\nd", true) == "it first differs at its line 3");
    CHECK(where_answer_differs("...\nc", "a\nc", false) == "it first differs at its line 1");
    CHECK(where_answer_differs("ok; bill 15", "ok; bill 150", true) == "it first differs at its word 3");
    CHECK(where_answer_differs("yes", "no", true).empty());
}
