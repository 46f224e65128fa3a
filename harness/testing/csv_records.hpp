// Reads what pest prints with --format csv.
#pragma once

#include "testing/testing.hpp"

namespace pest::testing {

using Record = std::map<std::string, std::string>; // by column

inline std::vector<Record> csv_records(std::string_view text) {
    std::vector<std::vector<std::string>> rows{{""}};
    bool quoted = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (quoted && text.substr(at).starts_with("\"\""))
            rows.back().back() += text[++at];
        else if (text[at] == '"')
            quoted = !quoted;
        else if (text[at] == ',' && !quoted)
            rows.back().emplace_back();
        else if (text[at] == '\n' && !quoted)
            rows.push_back({""});
        else
            rows.back().back() += text[at];
    }
    std::vector<Record> records;
    for (std::size_t row = 1; row + 1 < rows.size(); ++row) {
        Record& record = records.emplace_back();
        for (std::size_t column = 0; column < rows[0].size(); ++column)
            record[rows[0][column]] = rows[row].at(column);
    }
    return records;
}

// Of a command that must succeed.
inline std::vector<Record> pest_records(std::vector<std::string> arguments, const fs::path& folder = {}) {
    arguments.insert(arguments.end(), {"--format", "csv"});
    const Finished run = run_pest(arguments, folder);
    REQUIRE_MESSAGE(run.status == 0, run.errors);
    return csv_records(run.output);
}

// The message of a command that must be refused.
inline std::string pest_refusal(const std::vector<std::string>& arguments, const fs::path& folder = {}) {
    const Finished run = run_pest(arguments, folder);
    CHECK_MESSAGE(run.status == 2, run.errors);
    CHECK(run.output.empty());
    return run.errors;
}

} // namespace pest::testing
