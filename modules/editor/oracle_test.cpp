#include "inputs.cpp" // NOLINT(bugprone-suspicious-include)
#include "oracle.cpp" // NOLINT(bugprone-suspicious-include)
#include "testing/random_choices.hpp"
#include "testing/testing.hpp"

#include <regex.h>
#include <sstream>

namespace {

// ed prints a bare question mark.
std::string without_reasons(const std::string& answer) {
    std::string plain;
    std::istringstream lines(answer);
    for (std::string line; std::getline(lines, line);)
        plain += (line.starts_with("? ") ? "?" : line) + "\n";
    return plain;
}

// GNU ed takes a mark in an empty buffer for line 0, where the specification has a failure.
bool uses_mark_in_empty_buffer(const std::string& script) {
    for (std::size_t at = script.find('\''); at != nowhere; at = script.find('\'', at + 1))
        if (("\n" + oracle(script.substr(0, script.rfind('\n', at) + 1) + "=")).ends_with("\n0\n"))
            return true;
    return false;
}

// What one GNU ed prints for each script, with its buffer emptied in between.
std::vector<std::string> answers_of_ed(const std::vector<std::string>& scripts) {
    const std::string divider = "END OF SCRIPT\n";
    std::string all;
    for (const std::string& script : scripts)
        all += script + "a\n" + divider + ".\np\nE empty\n";
    const pest::testing::Files folder(std::map<std::string, std::string>{{"empty", ""}});
    // Only when it reads from a pipe does ed go on after an error.
    const pest::Finished ed = pest::run_program({.words = {"sh", "-c", "cat | ed --restricted -s"},
                                                 .environment = {"LC_ALL=C"},
                                                 .folder = folder.path()},
                                                all);
    std::vector<std::string> answers;
    for (std::size_t at = 0, end = 0; (end = ed.output.find(divider, at)) != nowhere;
         at = end + divider.size())
        answers.push_back(ed.output.substr(at, end - at));
    INFO(ed.errors);
    REQUIRE(answers.size() == scripts.size());
    return answers;
}

} // namespace

TEST_CASE("the oracle agrees with GNU ed on the model's tests") {
    pest::testing::RandomChoices choose(1);
    std::vector<std::string> scripts;
    // GNU ed prints twice for an s under g or v that lacks its last delimiter.
    regex_t prints_twice;
    REQUIRE(regcomp(&prints_twice, R"([gv]/[^/]*/s/[^/]*/([^/\]|\\.)*$)",
                    REG_EXTENDED | REG_NEWLINE | REG_NOSUB) == 0);
    constexpr int tests = 12'000;
    for (int i = 0; i < tests; ++i) {
        // ed remembers a pattern from one script to the next, so each starts by setting it.
        std::string script = "/b/\n" + make_test(choose);
        if (!script.ends_with('\n'))
            script += '\n';
        if (!oracle(script).ends_with("? limit\n") && !uses_mark_in_empty_buffer(script) &&
            regexec(&prints_twice, script.c_str(), 0, nullptr, 0) != 0)
            scripts.push_back(script);
    }
    regfree(&prints_twice);
    CHECK(scripts.size() >= tests * 0.9);
    const std::vector<std::string> answers = answers_of_ed(scripts);
    for (std::size_t i = 0; i < scripts.size(); ++i) {
        CAPTURE(scripts[i]);
        CHECK(without_reasons(oracle(scripts[i])) == answers[i]);
    }
}

TEST_CASE("it agrees on forms that the model does not make") {
    const std::vector<std::string> scripts = {"a\nb\n.\n//\ns//x/\n", "a\nb\no\n.\n/b\n?o\n",
                                              "a\nb\n.\nkA\n'{\n1u\n002-01p\n"};
    const std::vector<std::string> answers = answers_of_ed(scripts);
    for (std::size_t i = 0; i < scripts.size(); ++i)
        CHECK(without_reasons(oracle(scripts[i])) == answers[i]);
}

TEST_CASE("most of the model's tests are well-formed") {
    pest::testing::RandomChoices choose(2);
    constexpr int tests = 3000;
    int well_formed = 0;
    for (int i = 0; i < tests; ++i)
        well_formed += !pest::testing::contains(oracle(make_test(choose)), "? syntax");
    CHECK(well_formed >= tests * 0.8);
}

TEST_CASE("a failure has the first reason met") {
    CHECK(oracle("1x\nx\ndx\n/b/\nu\n1000000\n/b*/") ==
          "? address\n? syntax\n? address\n? match\n? undo\n? syntax\n? syntax\n");
    CHECK(oracle("a\nb\no\n.\n,m1x\n,m1\ng/b/j\ng/x/j\ns/b/\\x/") ==
          "? syntax\n? address\n? syntax\n? syntax\n");
}

TEST_CASE("each limit is reached, and one more ends the script") {
    const std::string full = "a\n" + std::string(80, 'b') + "\n" + std::string(99, '\n') + ".\n";
    CHECK(oracle(full + "1s/b/o/\n=") == "100\n");
    CHECK(oracle(full + "1s/b/oo/\n=") == "? limit\n");
    CHECK(oracle(full + "t0\n=") == "? limit\n");
    CHECK(oracle("a" + std::string(4096, '\n')) == "? limit\n");
    std::string loud = full;
    for (int i = 0; i < 400; ++i)
        loud += ",p\n";
    CHECK(oracle(loud).size() == 365 * 180 + 8);
}
