#include "base/table.hpp"

#include "base/error.hpp"
#include "base/table_layout.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>

namespace pest {
namespace {

// A number in full, or nothing for text and for an undefined figure.
std::string exact_number(const Table::Cell& cell) {
    if (const auto* integer = std::get_if<std::int64_t>(&cell.value))
        return std::to_string(*integer);
    if (const auto* integer = std::get_if<std::uint64_t>(&cell.value))
        return std::to_string(*integer);
    if (const auto* rate = std::get_if<double>(&cell.value))
        return fmt::format("{:.15g}", *rate);
    return {};
}

// A bare operator or a list of signed numbers is no formula, and scripts need those as they are.
bool spreadsheet_evaluates(std::string_view text) {
    text = trim(text);
    if (text.find_first_of("=+-@") != 0)
        return false;
    const auto is_operand = [](unsigned char byte) {
        return std::isalnum(byte) || byte == '"' || byte > 0x7f;
    };
    const std::vector<std::string_view> words = split_words(text);
    const auto is_number = [&](std::string_view word) {
        return parse_number<double>(word) && word.find_first_of("iInN") == word.npos &&
               (word.data() == text.data() || is_operand(word[0]));
    };
    return std::any_of(text.begin(), text.end(), is_operand) &&
           !std::all_of(words.begin(), words.end(), is_number);
}

std::string render_csv(const Table& table) {
    std::vector<Table::Cell> names;
    names.reserve(table.columns.size());
    for (const Table::Column& column : table.columns)
        names.emplace_back(column.name);
    std::string text = csv_row(names);
    for (const Table::Row& row : table.rows)
        text += csv_row(row.cells);
    return text;
}

std::string json_value(const Table::Cell& cell) {
    if (const auto* text = std::get_if<std::string>(&cell.value))
        return json_string(*text);
    const auto* rate = std::get_if<double>(&cell.value);
    const bool undefined = std::holds_alternative<std::monostate>(cell.value) || (rate && std::isinf(*rate));
    return undefined ? "null" : exact_number(cell);
}

std::string render_json(const Table& table) {
    std::string text = "[";
    for (const Table::Row& row : table.rows) {
        text += &row == table.rows.data() ? "\n  {" : ",\n  {";
        for (std::size_t i = 0; i < row.cells.size(); ++i)
            text +=
                (i == 0 ? "" : ", ") + json_string(table.columns[i].name) + ": " + json_value(row.cells[i]);
        text += '}';
    }
    return text + (table.rows.empty() ? "]\n" : "\n]\n");
}

} // namespace

Format parse_format(std::string_view name) {
    const std::vector<std::string> names{"table", "csv", "json", "markdown", "latex"};
    const auto found = std::find(names.begin(), names.end(), lower_case(name));
    if (found == names.end())
        fail("no format \"{}\"{}", name, did_you_mean(name, names));
    return static_cast<Format>(found - names.begin());
}

Table::Cell::Cell(double rate) {
    if (!std::isnan(rate))
        value = rate;
}

Table::Cell Table::Cell::shown_as(std::string text) const {
    Cell cell = *this;
    cell.shown = std::move(text);
    return cell;
}

Table::Cell Table::Cell::with(Style new_style) const {
    Cell cell = *this;
    cell.style = new_style;
    return cell;
}

void Table::add(std::vector<Cell> cells) {
    if (cells.size() != columns.size())
        throw std::logic_error(fmt::format("a row of {} cells in {} columns", cells.size(), columns.size()));
    rows.push_back({std::move(cells), std::move(next_section)});
    next_section.reset();
}

std::string csv_row(const std::vector<Table::Cell>& cells) {
    std::string line;
    for (const Table::Cell& cell : cells) {
        if (&cell != cells.data())
            line += ',';
        if (const auto* text = std::get_if<std::string>(&cell.value))
            line += csv_field((spreadsheet_evaluates(*text) ? "'" : "") + printable(*text, "\t\r\n"));
        else
            line += exact_number(cell);
    }
    return line + '\n';
}

std::string cell_text(const Table::Cell& cell, const Table::Column& column) {
    if (cell.shown)
        return printable(*cell.shown);
    if (const auto* text = std::get_if<std::string>(&cell.value))
        return printable(*text);
    const auto* rate = std::get_if<double>(&cell.value);
    if (rate == nullptr)
        return exact_number(cell);
    if (!column.decimals) {
        // A rate just short of 1 must not read as "always".
        const bool nearly_one = *rate >= 0.9995 && *rate < 1;
        return nearly_one               ? ">0.999"
               : std::abs(*rate) >= 100 ? fmt::format("{:.0f}", *rate)
                                        : fmt::format("{:.3g}", *rate);
    }
    const double unit = std::pow(10.0, -*column.decimals);
    if (*rate > 0 && *rate <= unit / 2)
        return fmt::format("<{:.{}f}", unit, *column.decimals);
    if (*column.decimals > 1 && *rate < 1 && *rate >= 1 - unit / 2)
        return fmt::format(">{:.{}f}", 1 - unit, *column.decimals);
    return fmt::format("{:.{}f}", *rate, *column.decimals);
}

std::vector<ColumnSpan> column_spans(const Table& table) {
    std::vector<ColumnSpan> spans;
    bool grouped = false;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        const std::string& group = table.columns[i].group;
        grouped = grouped || !group.empty();
        if (i > 0 && !group.empty() && group == table.columns[i - 1].group)
            ++spans.back().count;
        else
            spans.push_back({printable(group), i, 1});
    }
    return grouped ? spans : std::vector<ColumnSpan>();
}

std::string column_heading(const Table::Column& column) {
    return printable(column.heading.empty() ? column.name : column.heading);
}

bool holds_numbers(const Table& table, std::size_t column) {
    return std::any_of(table.rows.begin(), table.rows.end(),
                       [&](const Table::Row& row) { return !exact_number(row.cells[column]).empty(); });
}

std::string render(const Table& table, Format format, Screen screen) {
    switch (format) {
    case Format::csv:
        return render_csv(table);
    case Format::json:
        return render_json(table);
    case Format::markdown:
        return render_markdown(table);
    case Format::latex:
        return render_latex(table);
    case Format::table:
        break;
    }
    return render_terminal(table, screen);
}

} // namespace pest
