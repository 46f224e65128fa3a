#include "suites/table_file.hpp"

#include "suites/csv_records.hpp"
#include "suites/spreadsheet.hpp"

namespace pest {
namespace {

std::vector<SheetRow> rows_of_csv(const fs::path& path) {
    SuiteLines lines = SuiteLines::of_bytes(path, read_file(path));
    const std::string separators = possible_separators(lines);
    const std::string header(lines.opening().next().value_or(""));
    const CsvDialect dialect{std::ranges::max(
        separators, {}, [&](char separator) { return std::ranges::count(header, separator); })};
    std::vector<SheetRow> rows;
    for (SheetRow row; read_record(lines, dialect, row);)
        rows.push_back(row);
    return rows;
}

std::vector<SheetRow> rows_of_first_sheet(const fs::path& path) {
    std::vector<Worksheet> sheets = read_spreadsheet(path, read_file(path));
    return sheets.empty() ? std::vector<SheetRow>() : std::move(sheets[0].rows);
}

} // namespace

std::vector<std::vector<std::string>> read_table(const fs::path& path) {
    std::vector<std::vector<std::string>> table;
    for (const SheetRow& row : is_spreadsheet(path) ? rows_of_first_sheet(path) : rows_of_csv(path)) {
        table.resize(row.number);
        for (std::size_t column = 0; column < row.fields.size(); ++column)
            table.back().emplace_back(row[column]);
    }
    return table;
}

} // namespace pest
