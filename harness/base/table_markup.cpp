// Tables for documents: GitHub's Markdown, and a LaTeX tabular that needs no package.
#include "base/table_layout.hpp"
#include "base/text.hpp"

#include <cctype>
#include <fmt/core.h>

namespace pest {
namespace {

std::string markdown_text(std::string_view text) {
    const auto in_word = [&](std::size_t i) {
        return i < text.size() && std::isalnum(static_cast<unsigned char>(text[i]));
    };
    std::string escaped;
    for (std::size_t i = 0; i < text.size(); ++i) {
        // An underscore inside a word, as in 231_v1, is not emphasis.
        const bool special = text[i] == '_' ? !in_word(i - 1) || !in_word(i + 1)
                                            : std::string_view("\\`*[]|~$&>").find(text[i]) != text.npos;
        escaped += text[i] == '<' ? "&lt;" : (special ? "\\" : "") + std::string(1, text[i]);
    }
    return escaped;
}

std::string latex_character(char character) {
    switch (character) {
    case '\\':
        return "\\textbackslash{}";
    case '~':
        return "\\textasciitilde{}";
    case '^':
        return "\\textasciicircum{}";
    case '<':
        return "\\textless{}";
    case '>':
        return "\\textgreater{}";
    case '|':
        return "\\textbar{}";
    case '"':
        return "\\texttt{\"}";
    case '[': // at the start of a row, these two would be read as part of the line break before it
    case '*':
    case '`':
        return {'{', character, '}'};
    default:
        return (std::string_view("#$%&_{}").find(character) != std::string_view::npos ? "\\" : "") +
               std::string(1, character);
    }
}

std::string latex_text(std::string_view text) {
    std::string escaped;
    for (const char character : text)
        escaped += (character == '-' && escaped.ends_with('-') ? "{}" : "") + latex_character(character);
    return escaped;
}

std::vector<std::string> escaped_cells(const Table& table, const Table::Row& row,
                                       std::string (*escape)(std::string_view)) {
    std::vector<std::string> cells;
    cells.reserve(row.cells.size());
    for (std::size_t i = 0; i < row.cells.size(); ++i)
        cells.push_back(escape(cell_text(row.cells[i], table.columns[i])));
    return cells;
}

} // namespace

std::string render_markdown(const Table& table) {
    const auto line = [](const std::vector<std::string>& cells) {
        return "| " + join(cells, " | ") + " |\n";
    };
    std::vector<std::string> headings;
    std::vector<std::string> alignments;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        const Table::Column& column = table.columns[i];
        const std::string group = column.group.empty() ? "" : printable(column.group) + ": ";
        headings.push_back(markdown_text(group + column_heading(column)));
        alignments.emplace_back(holds_numbers(table, i) ? "---:" : "---");
    }
    std::string text = line(headings) + line(alignments);
    for (const Table::Row& row : table.rows) {
        if (row.section && !row.section->empty()) {
            std::vector<std::string> cells(table.columns.size());
            cells[0] = "**" + markdown_text(printable(trim(*row.section))) + "**";
            text += line(cells);
        }
        text += line(escaped_cells(table, row, markdown_text));
    }
    return text;
}

std::string render_latex(const Table& table) {
    const auto line = [](const std::vector<std::string>& cells) { return join(cells, " & ") + " \\\\\n"; };
    std::string alignments;
    std::vector<std::string> groups;
    std::vector<std::string> headings;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        alignments += holds_numbers(table, i) ? 'r' : 'l';
        headings.push_back(latex_text(column_heading(table.columns[i])));
    }
    for (const ColumnSpan& span : column_spans(table))
        groups.push_back(fmt::format("\\multicolumn{{{}}}{{c}}{{{}}}", span.count, latex_text(span.heading)));
    std::string text = "\\begin{tabular}{" + alignments + "}\n\\hline\n";
    text += (groups.empty() ? "" : line(groups)) + line(headings) + "\\hline\n";
    for (const Table::Row& row : table.rows) {
        if (row.section && row.section->empty())
            text += "\\hline\n";
        else if (row.section)
            text += line({fmt::format("\\multicolumn{{{}}}{{l}}{{\\textbf{{{}}}}}", table.columns.size(),
                                      latex_text(printable(*row.section)))});
        text += line(escaped_cells(table, row, latex_text));
    }
    return text + "\\hline\n\\end{tabular}\n";
}

} // namespace pest
