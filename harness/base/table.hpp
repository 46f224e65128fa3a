// Rows of typed cells, and their five renderings. Text stays text in each of them.
//
//   Table table{{{"variant"}, {"failure_rate", "fails"}}};
//   table.add({"231_v1", 0.25});
#pragma once

#include "base/style.hpp"

#include <concepts>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

namespace pest {

// csv and json are for programs: column names, exact values, no sections. The others are for people.
enum class Format { table, csv, json, markdown, latex };

Format parse_format(std::string_view name); // throws an Error
constexpr bool for_people(Format format) { return format != Format::csv && format != Format::json; }

struct Table {
    struct Column {
        std::string name;
        std::string heading;         // for people, if not the name
        std::string group;           // for people: one heading over neighbours with the same group
        std::optional<int> decimals; // of a rate, for people; by default three significant digits
        bool wraps = false;          // its text folds when the terminal is too narrow
    };

    // Text, an integer, a rate (any double), or empty ({}, an empty optional, NaN) for an undefined figure.
    struct Cell {
        Cell() = default;
        Cell(std::nullopt_t) {}
        Cell(std::string text) : value(std::move(text)) {}
        Cell(std::string_view text) : value(std::string(text)) {}
        Cell(const char* text) : value(std::string(text)) {}
        Cell(double rate);
        template <std::signed_integral T> Cell(T integer) : value(std::int64_t{integer}) {}
        template <std::unsigned_integral T> Cell(T integer) : value(std::uint64_t{integer}) {}
        template <class T> Cell(const std::optional<T>& known) : Cell(known ? Cell(*known) : Cell()) {}

        Cell shown_as(std::string text) const; // what people see in place of the value
        Cell with(Style new_style) const;

        std::variant<std::monostate, std::string, std::int64_t, std::uint64_t, double> value;
        std::optional<std::string> shown;
        Style style = Style::plain;
    };

    struct Row {
        std::vector<Cell> cells;
        std::optional<std::string> section; // a heading above this row, for people; if empty, just a gap
    };

    std::vector<Column> columns;
    std::vector<Row> rows;
    std::optional<std::string> next_section;

    void add(std::vector<Cell> cells);                                       // one for each column
    void section(std::string heading) { next_section = std::move(heading); } // above the next row
};

struct Screen {
    std::size_t width = 100;
    bool colour = false;
};

std::string render(const Table& table, Format format, Screen screen = {});

// One line of CSV, for a file that is too long to hold as a table.
std::string csv_row(const std::vector<Table::Cell>& cells);

// A cell as people read it, on one line.
std::string cell_text(const Table::Cell& cell, const Table::Column& column = {});

} // namespace pest
