// For tests of the readers.
#pragma once

#include "suites/suite.hpp"
#include "suites/suite_lines.hpp"
#include "testing/testing.hpp"

namespace pest::testing {

// Each test as INPUT=EXPECTED, between bars.
inline std::string suite_read(const std::string& name, const std::string& bytes,
                              const std::vector<Parameter>& parameters = {}) {
    const Files files({{name, bytes}});
    Tests tests;
    for (SuiteReader reader(files / name, false, parameters); reader.read(tests, 2);) {
    }
    std::string text;
    for (std::size_t test = 0; test < tests.size(); ++test)
        text += std::string(tests[test]) +
                (tests.expected(test) != nullptr ? '=' + *tests.expected(test) : "") + '|';
    return text;
}

// Each test as "ROW: INPUT=EXPECTED", and each row that is refused as "ROW! CAUSE" up to any semicolon.
inline std::vector<std::string> rows_read(SuiteReader reader) {
    std::vector<std::string> rows;
    for (Tests tests;; tests.clear()) {
        try {
            if (!reader.read(tests, 1))
                return rows;
            rows.push_back(fmt::format("{}: {}={}", tests.row(0), tests[0],
                                       tests.expected(0) != nullptr ? *tests.expected(0) : ""));
        } catch (const RowError& error) {
            rows.push_back(fmt::format("{}! {}", error.row, error.cause.substr(0, error.cause.find(';'))));
        }
    }
}

} // namespace pest::testing
