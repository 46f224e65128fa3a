#include "inputs.cpp" // NOLINT(bugprone-suspicious-include)
#include "oracle.cpp" // NOLINT(bugprone-suspicious-include)
#include "testing/python_reference.hpp"

TEST_CASE("schedules agree with a model in decimals and fractions") {
    std::vector<std::string> corners = {
        "",
        std::string(2000, ';'),
        std::string(2001, 'x'),
        std::string("loan\0\xff", 6),
        "loan 0 0 2000-01-01 1 1",
        "loan 1 4294968 2000-01-01 1 1",
        "loan 1 0 1900-02-29 1 1",
        "loan 1 0 2000-01-01 480 1",
        "loan 1 0 2000-01-01 481 1",
        "loan 1 0 2000-01-01 999999999 999999999",
        "loan 999999999.99 100 2199-12-31 50 12; basis act/act; roll following; method bullet",
        "loan 100 9 2023-02-28 1 12; rate 2024-02-28 0",
        "loan 1 0 2000-01-01 1 1; penalty 0 0; prepay 2000-01-02 0 term",
        "loan 999999999.99 0 2000-01-01 1 1; penalty 99.999 0; prepay 2000-01-02 900900999.99 term"};
    pest::testing::check_against_python("finance", oracle, make_test, 3000, corners);
}

TEST_CASE("due dates around Easter agree with the model") {
    std::vector<std::string> tests;
    // Every day from 20 March to 26 April, for 50 years from each start.
    for (const char* year : {"1900", "1950", "2000", "2050", "2100", "2150", "2199"})
        for (int day = 20; day <= 57; ++day) {
            std::string test = std::string("loan 1 0 ") + year + (day > 31 ? "-04-" : "-03-");
            model::add_padded(test, day > 31 ? day - 31 : day, 2);
            tests.push_back(test + " 50 12; method bullet; roll following");
        }
    pest::testing::check_against_python("finance", oracle, make_test, 0, tests);
}
