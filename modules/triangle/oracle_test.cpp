#include "inputs.cpp" // NOLINT(bugprone-suspicious-include)
#include "oracle.cpp" // NOLINT(bugprone-suspicious-include)
#include "testing/random_choices.hpp"

#include <algorithm>
#include <array>
#include <doctest/doctest.h>
#include <regex.h>

namespace {

// How many triples in 0..max are errors, not triangles, scalene, isosceles and equilateral.
std::array<int, 5> count_shapes(int max) {
    std::array<int, 5> counts{};
    for (int a = 0; a <= max; ++a)
        for (int b = 0; b <= max; ++b) {
            const std::string start = std::to_string(a) + ' ' + std::to_string(b) + ' ';
            for (int c = 0; c <= max; ++c)
                ++counts.at(static_cast<int>(oracle((start + std::to_string(c)).c_str())));
        }
    return counts;
}

// The specification again, as a regular expression and a sort.
Shape shape_by_grammar(const regex_t& grammar, const std::string& test) {
    if (regexec(&grammar, test.c_str(), 0, nullptr, 0) != 0)
        return Shape::error;
    std::array<long long, 3> sides{};
    std::size_t at = 0;
    for (long long& side : sides) {
        std::size_t length = 0;
        side = std::stoll(test.substr(at), &length);
        at += length;
    }
    std::sort(sides.begin(), sides.end());
    if (sides[0] <= 0 || sides[2] - sides[1] >= sides[0])
        return Shape::not_a_triangle;
    const auto distinct = std::unique(sides.begin(), sides.end()) - sides.begin();
    return distinct == 1 ? Shape::equilateral : distinct == 2 ? Shape::isosceles : Shape::scalene;
}

} // namespace

TEST_CASE("the triples of small sides fall into the known classes") {
    CHECK(count_shapes(9) == std::array{0, 631, 204, 156, 9});
    CHECK(count_shapes(99) == std::array{0, 514'801, 463'344, 21'756, 99});
}

TEST_CASE("odd spellings have the specification's answers") {
    for (const char* test : {"3+4+5", "+3 +4 +5", " \t3\t4  5 \t", "03 004 000000000000000000000005"})
        CHECK(oracle(test) == Shape::scalene);
    for (const char* test : {"3-4-5", "-0 +0 00", "-1 -1 -1", "1 1 -999999999999999999"})
        CHECK(oracle(test) == Shape::not_a_triangle);
    for (const char* test : {"", " ", "3 + 4 5", "3 4 5+", "--3 4 5", "3+-4 5", "3 4 5\n", "0 0 0x", "3,4,5",
                             "1 1 1000000000000000000", "1 1 -1000000000000000000"})
        CHECK(oracle(test) == Shape::error);
    CHECK(oracle("1 999999999999999999 999999999999999999") == Shape::isosceles);
}

TEST_CASE("the oracle agrees with the grammar on the model's tests, most of which are well-formed") {
    regex_t grammar;
    REQUIRE(regcomp(&grammar, "^[ \t]*[+-]?0*[0-9]{1,18}(([ \t]+|[ \t]*[+-])0*[0-9]{1,18}){2}[ \t]*$",
                    REG_EXTENDED | REG_NOSUB) == 0);
    pest::testing::RandomChoices choose(1);
    constexpr int tests = 50'000;
    int well_formed = 0;
    for (int i = 0; i < tests; ++i) {
        const std::string test = make_test(choose);
        CAPTURE(test);
        const Shape shape = oracle(test.c_str());
        REQUIRE(shape == shape_by_grammar(grammar, test));
        well_formed += shape != Shape::error;
    }
    regfree(&grammar);
    CHECK(well_formed >= tests * 0.8);
}
