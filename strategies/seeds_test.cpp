#include "generate/dictionary_file.hpp"
#include "puzzle_testing.hpp"
#include "testing/fuzzing.hpp"

namespace pest {

// The fault needs the text OpenSesa, which a product hides from comparison feedback. OpenxSes has a
// branch of its own, since a fuzzer drops a seed that covers nothing new.
TEST_CASE("every feedback strategy and fuzzer runs its corpus first, edits it, and uses its dictionary") {
    WhiteBoxPuzzle puzzle(
        PuzzleFiles{{"oracle.c", "int oracle(const char* text) { return 0; }\n"},
                    {"variants/v1.c", "static volatile unsigned long odd = 0x9e3779b97f4a7c15, near;\n"
                                      "int bug(const char* text) {\n"
                                      "    for (unsigned long last = 0; *text;) {\n"
                                      "        last = last << 8 | (unsigned char)*text++;\n"
                                      "        if (last * odd == 0x4f70656e53657361 * odd) return 1;\n"
                                      "        if (last * odd == 0x4f70656e78536573 * odd) ++near;\n"
                                      "    }\n    return 0;\n}\n"},
                    {"kills.txt", "one\ntwo\nOpenSesa\nthree\n"},
                    {"near.txt", "OpenxSesa\n"},
                    {"words", "# a comment\r\nkey@1=\"Open\\x53esa\"\r\n"}});
    for (const std::string name : {"coverage", "mutation", "search", "hunt", "libfuzzer", "afl"}) {
        CAPTURE(name);
        CHECK(puzzle.campaign(name + ":corpus=kills.txt", 100).first_kill == 3);
        const VariantOutcome cut_short = puzzle.campaign(name + ":corpus=kills.txt", 2);
        CHECK(cut_short.tests == 2);
        CHECK_FALSE(cut_short.first_kill);
        CHECK(puzzle.kills_in_some_set(name + ":corpus=near.txt", 200'000));
        CHECK(puzzle.kills_in_some_set(name + ":dictionary=words", 20'000));
        CHECK_FALSE(puzzle.campaign(name, 20'000).first_kill);
    }
}

TEST_CASE("with ranges, a corpus is edited within them") {
    PuzzleFiles files = puzzle_files("int a, int b", "a < 0 || b > 1000000 || (a == 765432 && b == 123457)");
    files.insert({{"near.txt", "765432 123456\n"}, {"words", "\"1\"\n"}});
    WhiteBoxPuzzle puzzle(files, two_wide_ranges);
    CHECK(puzzle.campaign("hunt:operands=0,values=0,corpus=near.txt", 50'000).killing_test ==
          "765432 123457");
    CHECK_THROWS_WITH(puzzle.campaign("hunt:dictionary=words", 10), doctest::Contains("within ranges"));
}

TEST_CASE("fuzz: a dictionary") {
    CHECK(parse_dictionary("a=\"\\\\\\\"\\x00\"\n\n \"\"\"\n", "d") ==
          std::vector<std::string>{std::string("\\\"\0", 3), "\""});
    CHECK(parse_dictionary("# old line endings\r\"a\"\r", "d").size() == 1);
    CHECK_THROWS_WITH(parse_dictionary("\"a\"\nb\n", "d"), doctest::Contains("d:2:"));
    testing::fuzz({"# words\nif=\"if\"\n\"\\xff\\\\\"\n"}, "words.dict", [](const std::string& text) {
        const std::vector<std::string> words = parse_dictionary(text, "words.dict");
        REQUIRE(parse_dictionary(format_dictionary(words), "again") == words);
    });
}

} // namespace pest
