#pragma once

#include "suites/csv_records.hpp"

#include <algorithm>
#include <pest/tests.hpp>

namespace pest {

// Every row's cells.
inline std::vector<std::vector<std::string>> read_table(const fs::path& file) {
    const std::string first_line = std::string(SuiteLines(file, max_test_bytes).next().value_or(""));
    const char separator =
        std::ranges::count(first_line, ';') > std::ranges::count(first_line, ',') ? ';' : ',';
    SuiteLines lines(file, max_test_bytes);
    std::vector<std::vector<std::string>> rows;
    for (CsvRecord record; read_record(lines, {separator}, record);) {
        rows.emplace_back();
        for (std::size_t column = 0; column < record.fields.size(); ++column)
            rows.back().emplace_back(record[column]);
    }
    return rows;
}

} // namespace pest
