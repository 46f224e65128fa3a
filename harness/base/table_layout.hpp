// What the renderings for people share.
#pragma once

#include "base/table.hpp"

namespace pest {

// Neighbouring columns under one group heading, or a single column under none.
struct ColumnSpan {
    std::string heading;
    std::size_t first = 0;
    std::size_t count = 0;
};

std::vector<ColumnSpan> column_spans(const Table& table); // empty if no column has a group
std::string column_heading(const Table::Column& column);
bool holds_numbers(const Table& table, std::size_t column);

std::string render_terminal(const Table& table, Screen screen);
std::string render_markdown(const Table& table);
std::string render_latex(const Table& table);

} // namespace pest
