#include "report/html.hpp"

#include "base/table_layout.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

namespace pest {

std::string html_text(std::string_view bytes) {
    std::string html;
    for (const char byte : printable(bytes, "\n\t"))
        if (std::string_view("<>&\"'").find(byte) == std::string_view::npos)
            html += byte;
        else
            html += byte == '<' ? "&lt;" : byte == '>' ? "&gt;" : fmt::format("&#{};", int{byte});
    return html;
}

std::string html_table(const Table& table, const std::vector<std::string>& links) {
    std::vector<std::string> headings;
    std::vector<const char*> kinds;
    std::string html = "<table><thead><tr>";
    for (std::size_t at = 0; at < table.columns.size(); ++at) {
        headings.push_back(html_text(column_heading(table.columns[at])));
        kinds.push_back(table.columns[at].wraps    ? " class=\"prose\""
                        : holds_numbers(table, at) ? " class=\"number\""
                                                   : "");
        html += fmt::format("<th scope=\"col\"{}>{}</th>", kinds[at], headings[at]);
    }
    html += "</tr></thead><tbody>\n";
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        html += "<tr>";
        for (std::size_t at = 0; at < table.columns.size(); ++at) {
            const Table::Cell& cell = table.rows[row].cells[at];
            const bool blank = std::holds_alternative<std::monostate>(cell.value);
            std::string text = blank ? "" : html_text(cell_text(cell, table.columns[at]));
            if (at == 0 && row < links.size() && !links[row].empty())
                text = fmt::format("<a href=\"{}\">{}</a>", html_text(links[row]), text);
            html += fmt::format("<td data-heading=\"{}\"{}>{}</td>", headings[at], kinds[at], text);
        }
        html += "</tr>\n";
    }
    return html + "</tbody></table>\n";
}

} // namespace pest
