#include "suites/spreadsheet.hpp"

#include "base/error.hpp"
#include "suites/archive.hpp"

#include <cmath>
#include <utility>

namespace pest {
namespace {

constexpr std::size_t most_part_bytes = std::size_t{64} << 20U;
constexpr std::size_t most_workbook_bytes = std::size_t{256} << 20U; // of its parts and its cells together
constexpr std::size_t most_spanned_cells = 50'000'000;
constexpr std::size_t most_rows = std::size_t{1} << 20U; // these two are the formats' own
constexpr std::size_t most_columns = std::size_t{1} << 14U;

} // namespace

bool is_spreadsheet(const fs::path& name) {
    const std::string ending = lower_case(name.extension().string());
    return ending == ".xlsx" || ending == ".xlsm" || ending == ".ods";
}

std::string column_letters(std::size_t column) {
    return (column < 26 ? "" : column_letters(column / 26 - 1)) + static_cast<char>('A' + column % 26);
}

SheetCell number_cell(std::string_view stored) {
    const std::optional<double> number = parse_number<double>(stored);
    if (!number)
        return {std::string(stored)};
    // A spreadsheet keeps 15 digits, and a 64-bit integer may have 20.
    const bool rounded = std::abs(*number) >= 1e15 && std::abs(*number) < 1e20;
    return {fmt::format("{}", *number), rounded ? "the 15-digit number" : ""};
}

XmlNode WorkbookReader::part(const fs::path& name) {
    bool found = false;
    const auto is_wanted = [&](const fs::path& entry) {
        return entry == name && !std::exchange(found, true);
    };
    for (const NamedFile& file : archive_entries(name_, zip_, most_part_bytes, is_wanted)) {
        if (file.name != name)
            continue;
        if (!file.problem.empty())
            refuse(fmt::format("its part {} {}", printable(name.string()), file.problem));
        spend(file.bytes.size());
        return parse_xml(file.bytes, name_ + '/' + printable(name.string()));
    }
    return {};
}

void WorkbookReader::add_cell(std::size_t row, std::size_t column, const SheetCell& cell) {
    if (cell.text.empty())
        return;
    Worksheet& sheet = sheets_.back();
    const std::size_t last_row = sheet.rows.empty() ? 0 : sheet.rows.back().number;
    if (row == 0 || row < last_row || row > most_rows || column >= most_columns)
        refuse("a cell is out of place");
    if (row != last_row) {
        spend(sizeof(SheetRow));
        sheet.rows.push_back({.number = row, .quoted = true});
    }
    auto& fields = sheet.rows.back().fields;
    const std::size_t width = std::max(fields.size(), column + 1);
    spend(cell.text.size() + (width - fields.size()) * sizeof fields[0]);
    fields.resize(width);
    fields[column] = cell.text;
    if (!cell.mangled.empty())
        sheet.rows.back().mangled[column] = cell.mangled;
    sheet.width = std::max(sheet.width, width);
    if (sheet.width * sheet.rows.size() > most_spanned_cells)
        refuse(fmt::format("a sheet spans more than {} million cells", most_spanned_cells / 1'000'000));
}

void WorkbookReader::spend(std::size_t bytes) {
    if (bytes > most_workbook_bytes - bytes_)
        refuse(fmt::format("it takes more than {} MiB when unpacked", most_workbook_bytes >> 20U));
    bytes_ += bytes;
}

void WorkbookReader::refuse(std::string_view cause) const {
    fail("{}: cannot read the spreadsheet: {}; save the tests as .csv", name_, cause);
}

std::vector<Worksheet> WorkbookReader::take_sheets() {
    std::erase_if(sheets_, [](const Worksheet& sheet) { return sheet.rows.empty(); });
    return std::move(sheets_);
}

std::vector<Worksheet> read_spreadsheet(const fs::path& name, std::string_view bytes) {
    WorkbookReader reader(name, bytes);
    if (!bytes.starts_with("PK\3\4"))
        reader.refuse("it is damaged, has a password, or is not what its name says");
    if (const XmlNode workbook = reader.part("xl/workbook.xml"); !workbook.name.empty())
        read_xlsx(workbook, reader);
    else if (const XmlNode content = reader.part("content.xml"); !content.name.empty())
        read_ods(content, reader);
    else
        reader.refuse("it holds no workbook");
    return reader.take_sheets();
}

} // namespace pest
