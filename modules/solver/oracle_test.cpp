#include "control.cpp" // NOLINT(bugprone-suspicious-include)
#include "inputs.cpp"  // NOLINT(bugprone-suspicious-include)
#include "oracle.cpp"  // NOLINT(bugprone-suspicious-include)
#include "testing/random_choices.hpp"

#include <doctest/doctest.h>
#include <ostream>

namespace {

bool is_right(std::string_view test, std::string_view answer) {
    pest::Reply reply;
    reply.text = answer;
    return verify(test, reply);
}

// A system whose coefficients `entry` writes; the right sides are 1/3, 1/4, ...
template <class Entry> std::string system_of(int size, Entry entry) {
    std::string test;
    for (int i = 0; i < size; ++i) {
        for (int j = 0; j < size; ++j)
            test += std::string(entry(i, j)) + ' ';
        test += "= 1/" + std::to_string(i + 3) + '\n';
    }
    return test;
}

} // namespace

TEST_CASE("answers to the model's tests meet the residual bounds") {
    pest::testing::RandomChoices choose(1);
    constexpr int count = 20'000;
    int well_formed = 0;
    for (int i = 0; i < count; ++i) {
        const std::string test = make_test(choose);
        const std::string answer = oracle(test);
        REQUIRE_MESSAGE(is_right(test, answer), test);
        well_formed += answer.starts_with("error") ? 0 : 1;
    }
    CHECK(well_formed * 5 >= count * 4);
}

TEST_CASE("answers meet the bounds on ill-conditioned and badly scaled matrices") {
    pest::testing::RandomChoices choose(2);
    const auto hilbert = [](int i, int j) { return "1/" + std::to_string(i + j + 1); };
    const auto extreme = [&](int, int) {
        return choose.pick({"0", "0", "0", "0", "1", "-1", "2e-12", "999999999999999e30",
                            "-0.00000000000001e-30/999999999999999"});
    };
    for (int size = 1; size <= 10; ++size) {
        const auto most_growth = [&](int i, int j) {
            return i == j || j == size - 1 ? "1" : j < i ? "-1" : "0";
        };
        const auto fading = [&](int i, int j) { return i == j ? "1" : j == i + 1 ? "1e-30/99999" : "0"; };
        for (const std::string& test :
             {system_of(size, hilbert), system_of(size, most_growth), system_of(size, fading)})
            REQUIRE_MESSAGE(is_right(test, oracle(test)), test);
        for (int i = 0; i < 500; ++i) {
            const std::string test = system_of(size, extreme);
            REQUIRE_MESSAGE(is_right(test, oracle(test)), test);
        }
    }
}

TEST_CASE("verify accepts every right answer, not only the oracle's") {
    CHECK(is_right("2 1 = 5; 1 -1 = 1", "solution 2.00000000001 1e0"));
    CHECK(is_right("1 2 = 3; 2 4 = 6", "solution 1 1"));
    CHECK(is_right("1 2 = 3; 2 4 = 6", "singular 200 -100"));
    CHECK(is_right("1 0 = 1; 0 1 = 0", "solution 1 5e-320"));
    CHECK(is_right("0 = 0", "solution 0"));
}

TEST_CASE("verify refuses wrong answers and false refusals") {
    for (const char* answer :
         {"", "solution 2.000001 1", "solution 1 2", "solution 2", "solution 2 1 0", "solution 2 1 ",
          "solution nan nan", "solution inf inf", "answer 2 1", "singular 0 0", "singular 2 1",
          "singular 1e308 1e308", "singular 5e-324 0", "error: empty"})
        CHECK_MESSAGE(!is_right("2 1 = 5; 1 -1 = 1", answer), std::string(answer));
    CHECK(!is_right("1 2 = 3; 2 4 = 7", "solution -2e16 1e16"));
    CHECK(!is_right("0 = 1", "solution 0"));
    CHECK(!is_right("1 = 1; x", "error: row 1"));
    CHECK(!is_right("1 2 = 3", "solution 3"));
}
