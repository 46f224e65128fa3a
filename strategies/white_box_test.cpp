// For each white-box strategy and fuzzer, a tiny program whose fault it finds and random does not.
#include "puzzle_testing.hpp"

namespace pest {

TEST_CASE("coverage opens a lock one wheel at a time") {
    WhiteBoxPuzzle puzzle(
        puzzle_files("int a, int b, int c, int d", "a == 17 && b == 83 && c == 41 && d == 66"),
        {{"a", "0", "99"}, {"b", "0", "99"}, {"c", "0", "99"}, {"d", "0", "99"}});
    CHECK(puzzle.kills_in_five("coverage", 5000) == 5);
    CHECK(puzzle.kills_in_five("coverage:comparisons=0", 50'000) == 5);
    CHECK(puzzle.kills_in_five("random", 50'000) == 0);
}

TEST_CASE("search climbs through nested equations") {
    WhiteBoxPuzzle puzzle(puzzle_files("long a, long b", "a * a == 612345L * 612345 && 3 * b == a + 300"),
                          two_wide_ranges);
    CHECK(puzzle.kills_in_five("search", 3000) == 5);
    CHECK(puzzle.kills_in_five("random", 3000) == 0);
}

TEST_CASE("mutation finds a shifted boundary that needs no new coverage") {
    WhiteBoxPuzzle puzzle(
        PuzzleFiles{{"oracle.c", "int oracle(int a, int b) { return 3 * a < b + 70000; }\n"},
                    {"variants/v1.c", "int bug(int a, int b) { return 3 * a <= b + 70000; }\n"}},
        two_wide_ranges);
    CHECK(puzzle.kills_in_five("mutation:comparisons=0", 20'000) == 5);
    CHECK(puzzle.kills_in_five("random", 20'000) == 0);
}

TEST_CASE("every strategy keeps to the domain, spends the whole budget, and repeats itself") {
    WhiteBoxPuzzle outside(puzzle_files("int a", "a == 100 || a == -1"), {{"a", "0", "99"}});
    WhiteBoxPuzzle inside(puzzle_files("int a", "a == 77"), {{"a", "0", "9999"}});
    for (const std::string strategy : {"coverage", "search", "mutation", "hunt", "libfuzzer"}) {
        CAPTURE(strategy);
        const VariantOutcome survived = outside.campaign(strategy, 3000);
        CHECK_FALSE(survived.first_kill);
        CHECK(survived.tests == 3000);
        const VariantOutcome killed = inside.campaign(strategy, 100'000);
        CHECK(killed.killing_test.find("77") != std::string::npos);
        CHECK(killed.first_kill == inside.campaign(strategy, 100'000).first_kill);
    }
}

TEST_CASE("the fuzzers learn from the variant's comparisons, and not from the oracle's") {
    const std::string keyword = "strcmp(text, \"sesame\") == 0";
    WhiteBoxPuzzle extra(puzzle_files("const char* text", keyword));
    WhiteBoxPuzzle missing(PuzzleFiles{
        {"oracle.c", "#include <string.h>\nint oracle(const char* text) { return " + keyword + "; }\n"},
        {"variants/v1.c", "int bug(const char* text) { return *text == '?' && 0; }\n"}});
    for (const std::string fuzzer : {"libfuzzer", "afl"}) {
        CAPTURE(fuzzer);
        const VariantOutcome killed = extra.campaign(fuzzer, 200'000);
        CHECK(killed.verdict == Verdict::wrong);
        CHECK(killed.tests == killed.first_kill);
    }
    CHECK_FALSE(missing.campaign("libfuzzer", 200'000).first_kill);
}

TEST_CASE("a fuzzer starts each execution afresh") {
    // Only a first call can reach the fault.
    WhiteBoxPuzzle puzzle(PuzzleFiles{
        {"oracle.c", "int oracle(const char* text) { return 0; }\n"},
        {"variants/v1.c", "static int calls;\n"
                          "int bug(const char* text) { return calls++ == 0 && *text == 'Q'; }\n"}});
    CHECK(puzzle.campaign("libfuzzer", 50'000).first_kill);
    CHECK(puzzle.campaign("afl:seeds=8", 50'000).first_kill);
}

TEST_CASE("a fuzzer's crashes and hangs are kills, unless the oracle fails too or they do not replay") {
    const auto verdict = [](const std::string& oracle, const std::string& variant) {
        const auto body = [](const std::string& name, const std::string& code) {
            return "#include <unistd.h>\nint " + name + "(const char* text) { if (*text == '1') { " + code +
                   " } return 0; }\n";
        };
        WhiteBoxPuzzle puzzle(
            PuzzleFiles{{"oracle.c", body("oracle", oracle)}, {"variants/v1.c", body("bug", variant)}});
        return puzzle.campaign("libfuzzer", 2000).verdict;
    };
    CHECK(verdict("", "__builtin_trap();") == Verdict::crash);
    CHECK(verdict("", "for (;;) {}") == Verdict::hang);
    CHECK(verdict("__builtin_trap();", "return 1;") == Verdict::pass);
    // The engine answers this call, and the fuzzer's stricter confinement refuses it.
    CHECK(verdict("", "return access(\"/\", F_OK);") == Verdict::pass);
}

} // namespace pest
