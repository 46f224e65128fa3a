// Suites as tables: CSV files and spreadsheets.
#include "suites/csv_records.hpp"
#include "suites/spreadsheet.hpp"
#include "suites/table_header.hpp"
#include "suites/typography.hpp"

#include <cmath>
#include <memory>
#include <set>

namespace pest {
namespace {

constexpr std::size_t opening_rows = 40; // in which the header is looked for

bool has_decimal_comma(std::string_view field) {
    const std::size_t comma = field.find(',');
    return comma != field.npos && parse_number<double>(field.substr(0, comma)) &&
           parse_number<double>(field.substr(comma + 1)) && field[comma + 1] != ' ';
}

// pandas writes 3 as 3.0, and R writes 100000 as 1e+05. But 1.000 may be a thousand, and from 1E+11 on, Excel
// has dropped digits.
std::string as_whole_number(std::string_view field) {
    const bool respelled =
        field.ends_with(".0") || field.ends_with(".00") || field.find_first_of("eE") != field.npos;
    const double number = respelled ? parse_number<double>(field).value_or(NAN) : NAN;
    return std::abs(number) < 1e11 && number == std::trunc(number) ? std::to_string(std::llround(number))
                                                                   : std::string(field);
}

// What people put under a column's name: a rule, a word in brackets, a unit or a type.
bool is_column_note(std::string_view field) {
    static const std::vector<std::string_view> words =
        split_words("% mm cm m km in ft g kg lb ms s sec min h deg rad unit units int integer long float "
                    "double number bool string");
    const std::string note = lower_case(trim(field));
    return trim(note, "-=:").empty() || (note.starts_with('(') && note.ends_with(')')) ||
           (note.starts_with('[') && note.ends_with(']')) || std::ranges::count(words, note) > 0;
}

bool is_fence(const SheetRow& row) {
    return row.fields.size() == 1 && !row.quoted && is_markdown_fence(row[0]);
}

// Turns the rows below a header into tests.
class TableTests {
  public:
    TableTests(fs::path file, const TableHeader& header, std::span<const SheetRow> opening,
               const std::vector<Parameter>& parameters)
        : file_(std::move(file)) {
        try {
            columns_ = test_columns(header.row, parameters);
        } catch (const Error& error) {
            throw RowError(file_, header.row.number, error.what());
        }
        for (std::size_t at = 0; columns_.inputs.size() == parameters.size() && at < parameters.size(); ++at)
            if (takes_a_field(parameters[at]) && parameters[at].type.kind != ValueType::Kind::floating)
                integer_columns_.insert(columns_.inputs[at]);
        const auto below = std::ranges::upper_bound(opening, header.row.number, {}, &SheetRow::number);
        if (joins_columns() && opening.end() - below >= 2 && holds_units(below[0], below[1]))
            units_row_ = below->number;
    }

    bool joins_columns() const { return columns_.inputs.size() > 1; }

    // Empty if the row is not meant as a test.
    std::optional<SuiteEntry> test_in(const SheetRow& row) {
        if (is_empty(row) || repeats_header(row))
            return std::nullopt;
        if (const std::string problem = problem_with(row); !problem.empty())
            throw RowError(file_, row.number, problem);
        input_.clear();
        for (const std::size_t column : columns_.inputs) {
            input_ += column == columns_.inputs[0] ? "" : " ";
            if (integer_columns_.contains(column))
                input_ += as_whole_number(row[column]);
            else
                input_ += row[column];
        }
        const std::string_view expected = columns_.expected ? trim(row[*columns_.expected]) : "";
        return SuiteEntry{input_, expected.empty() ? std::nullopt : std::optional<std::string>(expected),
                          row.number};
    }

  private:
    bool is_input(std::size_t column) const { return std::ranges::count(columns_.inputs, column) > 0; }

    // Such a row would be a test with no numbers in it, and could kill.
    bool holds_units(const SheetRow& row, const SheetRow& next) const {
        const auto has_note = [&](std::size_t column) { return is_column_note(row[column]); };
        const auto has_number = [&](std::size_t column) {
            return parse_number<double>(next[column]).has_value();
        };
        return std::ranges::all_of(columns_.inputs, has_note) &&
               std::ranges::any_of(columns_.inputs, has_number) &&
               (!columns_.expected || has_note(*columns_.expected));
    }

    // "" in the one column of input is the empty test. A row of only a number or a remark was never filled
    // in.
    bool is_empty(const SheetRow& row) const {
        if (columns_.expected && !trim(row[*columns_.expected]).empty())
            return false;
        const std::size_t first = columns_.inputs[0];
        if (!joins_columns() && row.quoted && first < row.fields.size() && row.fields[first])
            return false;
        const auto is_blank = [&](std::size_t column) { return trim(row[column]).empty(); };
        return row.filled() == 0 ||
               (row.fields.size() == columns_.names.size() && std::ranges::all_of(columns_.inputs, is_blank));
    }

    // As in files that were joined end to end.
    bool repeats_header(const SheetRow& row) const {
        for (std::size_t column = 0; column < columns_.names.size(); ++column)
            if (column_name(row[column]) != columns_.names[column])
                return false;
        return columns_.names.size() > 1;
    }

    std::string problem_with(const SheetRow& row) const {
        if (row.number == units_row_)
            return "this looks like units or a rule under the header, and not a test; remove it, or move it "
                   "down if it is a test";
        const std::vector<std::string>& names = columns_.names;
        const bool too_many = row.width() > names.size();
        if (too_many || row.fields.size() <= std::ranges::max(columns_.inputs))
            return fmt::format("expected {} ({}) but found {}{}", counted(names.size(), "value"),
                               printable(join(names, ", ")), too_many ? row.width() : row.fields.size(),
                               too_many ? "; put straight quotes (\") around a value that holds the separator"
                                        : "");
        for (std::size_t column = 0; column < names.size(); ++column)
            if (std::string problem = problem_with(row, column); !problem.empty())
                return problem;
        return {};
    }

    std::string problem_with(const SheetRow& row, std::size_t column) const {
        const auto mangled = row.mangled.find(column);
        if (mangled != row.mangled.end() && (is_input(column) || column == columns_.expected))
            return mangled_cell(row, column, mangled->second);
        if (is_input(column) && is_spreadsheet_error(row[column]))
            return mangled_cell(row, column, "the error");
        if (is_input(column) && joins_columns() && has_decimal_comma(row[column]))
            return fmt::format("\"{}\" could be one number or two; write numbers with a decimal point and no "
                               "thousands separator",
                               row[column]);
        if (columns_.names[column].empty() && !trim(row[column]).empty() &&
            (!columns_.by_name || is_input(column - 1)))
            return fmt::format("column {} has a value but no name in the header; name it or remove it",
                               column + 1);
        return {};
    }

    static std::string mangled_cell(const SheetRow& row, std::size_t column, std::string_view what) {
        return fmt::format(
            "the spreadsheet turned cell {}{} into {} {}; format the cell as text, and type it again",
            column_letters(column), row.number, what, printable(abridged(row[column], 40)));
    }

    fs::path file_;
    TestColumns columns_;
    std::set<std::size_t> integer_columns_;
    std::size_t units_row_ = 0;
    std::string input_;
};

class CsvSuite {
  public:
    CsvSuite(SuiteLines lines, const std::vector<Parameter>& parameters) : lines_(std::move(lines)) {
        TableHeader header;
        std::vector<SheetRow> opening;
        for (const char separator : possible_separators(lines_)) {
            std::vector<SheetRow> rows = opening_with(separator);
            if (TableHeader found = find_header(rows, parameters); found.evidence > header.evidence) {
                header = std::move(found);
                opening = std::move(rows);
                dialect_.separator = separator;
            }
        }
        if (header.row.number == 0)
            return;
        tests_.emplace(lines_.path(), header, opening, parameters);
        while (lines_.number() < header.row.number && read_leniently(lines_, dialect_, row_))
            fenced_ = fenced_ != is_fence(row_);
        dialect_.crlf = lines_.ended_with_crlf();
        dialect_.padded = tests_->joins_columns();
        for (std::size_t column = 0; column < row_.width(); ++column)
            dialect_.padded = dialect_.padded || trim(row_[column]) != row_[column];
    }

    std::optional<SuiteEntry> next() {
        while (read_record(lines_, dialect_, row_)) {
            if (!tests_ || fence_end_ != 0)
                expect_nothing();
            else if (fenced_ && is_fence(row_)) // without one above the header, a fence is a test
                fence_end_ = row_.number;
            else if (std::optional<SuiteEntry> entry = tests_->test_in(row_))
                return entry;
        }
        return std::nullopt;
    }

  private:
    // A title need not be CSV, and a bad test is reported when its turn comes.
    static bool read_leniently(SuiteLines& lines, const CsvDialect& dialect, SheetRow& row) {
        try {
            return read_record(lines, dialect, row);
        } catch (const RowError&) {
            row.fields.clear();
            return true;
        }
    }

    std::vector<SheetRow> opening_with(char separator) const {
        SuiteLines lines = lines_.opening();
        std::vector<SheetRow> rows;
        for (SheetRow row; rows.size() < opening_rows && read_leniently(lines, {separator}, row);)
            if (row.filled() > 0 && !is_fence(row))
                rows.push_back(row);
        return rows;
    }

    void expect_nothing() const {
        if (row_.filled() == 0 || is_fence(row_))
            return;
        lines_.refuse(
            row_.number,
            tests_ ? fmt::format("this is below the ``` of row {}, which ends the table; remove one or "
                                 "the other",
                                 fence_end_)
                   : "found no header; start the file with a row of column names, such as input,expected");
    }

    SuiteLines lines_;
    CsvDialect dialect_;
    std::optional<TableTests> tests_; // none if the file is empty
    SheetRow row_;
    bool fenced_ = false;
    std::size_t fence_end_ = 0;
};

std::span<const SheetRow> opening_of(const Worksheet& sheet) {
    return std::span(sheet.rows).first(std::min(sheet.rows.size(), opening_rows));
}

// The only sheet, or the only one whose header has a known name.
Worksheet sheet_of_tests(std::vector<Worksheet> sheets, const fs::path& file,
                         const std::vector<Parameter>& parameters) {
    std::vector<std::string> names;
    Worksheet* chosen = nullptr;
    for (Worksheet& sheet : sheets) {
        const TableHeader header = find_header(opening_of(sheet), parameters);
        if (sheets.size() == 1 ||
            (header.evidence.known_names > 0 && sheet.rows.back().number > header.row.number)) {
            names.push_back('"' + printable(abridged(sheet.name, 40)) + '"');
            chosen = &sheet;
        }
    }
    if (chosen == nullptr)
        fail("{}: no sheet has tests under a header such as input, expected", file.string());
    if (names.size() > 1)
        fail("{}: the sheets {} and {} both hold tests; put them on one sheet", file.string(), names[0],
             names[1]);
    return std::move(*chosen);
}

} // namespace

SuiteSource csv_source(SuiteLines lines, const std::vector<Parameter>& parameters) {
    return [suite = std::make_shared<CsvSuite>(std::move(lines), parameters)] { return suite->next(); };
}

SuiteSource spreadsheet_source(const fs::path& name, std::string_view bytes,
                               const std::vector<Parameter>& parameters) {
    Worksheet sheet = sheet_of_tests(read_spreadsheet(name, bytes), name, parameters);
    TableHeader header = find_header(opening_of(sheet), parameters);
    header.row.fields.resize(sheet.width); // as in the CSV file that the sheet would be saved as
    TableTests tests(name, header, opening_of(sheet), parameters);
    std::erase_if(sheet.rows, [&](const SheetRow& row) { return row.number <= header.row.number; });
    return [sheet = std::move(sheet), tests = std::move(tests),
            next = std::size_t{0}]() mutable -> std::optional<SuiteEntry> {
        while (next < sheet.rows.size()) {
            SheetRow row = std::move(sheet.rows[next++]);
            row.fields.resize(sheet.width);
            if (std::optional<SuiteEntry> entry = tests.test_in(row))
                return entry;
        }
        return std::nullopt;
    };
}

} // namespace pest
