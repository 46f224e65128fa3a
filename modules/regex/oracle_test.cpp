#include <doctest/doctest.h>

#include "inputs.cpp" // NOLINT(bugprone-suspicious-include)
#include "oracle.cpp" // NOLINT(bugprone-suspicious-include)
#include "testing/random_choices.hpp"

#include <algorithm>
#include <regex.h>

namespace {

struct Case {
    std::string flags, pattern, text;

    bool has(char flag) const { return flags.find(flag) != absent; }
    std::string test() const { return flags + '\n' + pattern + '\n' + text; }
};

Case split_case(const std::string& test) {
    const std::size_t first = test.find('\n');
    const std::size_t second = test.find('\n', first + 1);
    return {test.substr(0, first), test.substr(first + 1, second - first - 1), test.substr(second + 1)};
}

// Empty if regcomp refuses the pattern.
std::string answer_of_regexec(const Case& c) {
    regex_t compiled;
    if (regcomp(&compiled, c.pattern.c_str(),
                REG_EXTENDED | (c.has('i') ? REG_ICASE : 0) | (c.has('n') ? REG_NEWLINE : 0)) != 0)
        return "";
    const int options = REG_STARTEND | (c.has('b') ? REG_NOTBOL : 0) | (c.has('e') ? REG_NOTEOL : 0);
    const int length = static_cast<int>(c.text.size());
    std::string out;
    for (int from = 0, previous_end = -1; from <= length;) {
        regmatch_t match{from, length};
        if (regexec(&compiled, c.text.c_str(), 1, &match, options) != 0)
            break;
        if (match.rm_eo != previous_end)
            out += '(' + std::to_string(match.rm_so) + ',' + std::to_string(match.rm_eo) + ')';
        if (!c.has('g'))
            break;
        previous_end = match.rm_eo;
        from = std::max(match.rm_eo, match.rm_so + 1);
    }
    regfree(&compiled);
    return out.empty() ? "no match" : out;
}

// Leaves out what POSIX leaves undefined, and what glibc gets wrong or takes exponential time to compile.
bool glibc_can_judge(const Case& c) {
    Tree tree;
    Parser(c.pattern, {}, tree).whole_pattern();
    std::vector<bool> anchored;
    std::vector<int> copies;
    for (const Node& node : tree) {
        const bool pair = node.kind == Kind::sequence || node.kind == Kind::choice;
        const bool repeat = node.kind == Kind::repeat;
        anchored.push_back(node.kind == Kind::line_begin || node.kind == Kind::line_end ||
                           ((pair || repeat) && anchored[node.left]) || (pair && anchored[node.right]));
        copies.push_back(pair     ? copies[node.left] + copies[node.right]
                         : repeat ? copies[node.left] * std::max(node.bounds.least + 1, node.bounds.most)
                                  : 1);
        if (copies.back() > 24 ||
            (repeat && anchored.back())) // its copies of a repeated part lose their anchors
            return false;
    }
    for (std::size_t i = 1; i + 1 < c.pattern.size(); ++i) {
        const char before = c.pattern[i - 1];
        const char after = c.pattern[i + 1];
        if (before == '[' && (c.pattern[i] == '.' || c.pattern[i] == '='))
            return false;
        // It changes the case of a range's ends, not of its members.
        if (c.has('i') && c.pattern[i] == '-' && !(before >= 'a' && after <= 'z' && after >= 'a') &&
            !(before >= 0 && before <= 'Z' && after >= 0 && after <= 'Z'))
            return false;
    }
    return c.pattern.find('\0') == absent;
}

} // namespace

TEST_CASE("the model's tests are mostly well-formed, and answered as glibc's regexec answers them") {
    pest::testing::RandomChoices choose(1);
    constexpr int tests = 40000;
    int well_formed = 0;
    int compared = 0;
    for (int i = 0; i < tests; ++i) {
        const std::string test = make_test(choose);
        if (oracle(test).starts_with("error"))
            continue;
        ++well_formed;
        Case c = split_case(test);
        // glibc's dot skips NUL, and its anchors inside a pattern heed line feeds even without REG_NEWLINE.
        std::replace(c.text.begin(), c.text.end(), '\0', '\1');
        if (!c.has('n') && c.pattern.find_first_of("^$") != absent)
            std::replace(c.text.begin(), c.text.end(), '\n', '\v');
        const std::string expected = glibc_can_judge(c) ? answer_of_regexec(c) : "";
        if (expected.empty())
            continue;
        ++compared;
        INFO(c.test());
        CHECK(oracle(c.test()) == expected);
    }
    CHECK(well_formed >= tests * 8 / 10);
    CHECK(compared >= well_formed * 8 / 10);
}

TEST_CASE("each class holds the bytes that regexec puts in it") {
    for (const NamedClass& named : named_classes) {
        for (int byte = 0; byte < 256; ++byte) {
            const Case c{"", "[[:" + std::string(named.name) + ":]]",
                         std::string(1, static_cast<char>(byte))};
            CHECK(oracle(c.test()) == answer_of_regexec(c));
        }
    }
}

TEST_CASE("what glibc cannot judge follows the specification") {
    CHECK(oracle("\n(^a){2}\naa") == "no match");
    CHECK(oracle("\n(^|a)+b\ncaab") == "(1,4)");
    CHECK(oracle("\n.^a\n\na") == "no match");
    CHECK(oracle("ig\n[Z-a]\nzA_b") == "(0,1)(1,2)(2,3)");
    CHECK(oracle(std::string_view("\n\0.\n\0\0", 6)) == "(0,2)");
    CHECK(oracle("\na{200}\n" + std::string(200, 'a')) == "(0,200)");
}

TEST_CASE("each fault in a pattern has its own answer") {
    CHECK(oracle("\na)*(\n") == "error: parenthesis");
    CHECK(oracle("\n(^*\n") == "error: nothing to repeat");
    CHECK(oracle("\na{256}\n") == "error: interval");
    CHECK(oracle("\n\\a\n") == "error: escape");
    CHECK(oracle("\n[]\n") == "error: bracket");
    CHECK(oracle("\n[[:word:]]\n") == "error: class");
    CHECK(oracle("\n[b-a]\n") == "error: range");
    CHECK(oracle("\n(abc){250}\n") == "no match");
    CHECK(oracle("\n(abc){250}d\n") == "error: too complex");
}

TEST_CASE("patterns that take a backtracking matcher exponential time are answered") {
    const std::string text(longest_text, 'a');
    CHECK(oracle("\n(a*)*b\n" + text) == "no match");
    CHECK(oracle("\n(a|aa)+b\n" + text) == "no match");
    CHECK(oracle("\n(a?){200}a{200}\n" + text) == "(0,200)");
}
