#include "base/table_layout.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <numeric>

namespace pest {
namespace {

class TerminalTable {
  public:
    TerminalTable(const Table& table, Screen screen)
        : table_(table), screen_(screen), spans_(column_spans(table)) {
        for (std::size_t i = 0; i < table.columns.size(); ++i) {
            widths_.push_back(display_width(column_heading(table.columns[i])));
            to_the_right_.push_back(holds_numbers(table, i));
            for (const Table::Row& row : table.rows)
                widths_[i] = std::max(widths_[i], display_width(cell_text(row.cells[i], table.columns[i])));
        }
        for (const ColumnSpan& span : spans_)
            for (std::size_t i = 0; width_of(span.first, span.count) < display_width(span.heading); ++i)
                ++widths_[span.first + i % span.count];
        narrow_wrapping_columns();
    }

    std::string text() const {
        std::string text = group_line();
        std::vector<Table::Cell> headings;
        headings.reserve(widths_.size());
        for (const Table::Column& column : table_.columns)
            headings.push_back(Table::Cell(column_heading(column)).with(Style::bold));
        text += row_lines(headings) + rule(width_of(0, widths_.size())) + '\n';
        for (const Table::Row& row : table_.rows) {
            if (row.section && &row != table_.rows.data())
                text += '\n';
            if (row.section && !row.section->empty())
                text += styled(printable(*row.section), Style::cyan, screen_.colour) + '\n';
            text += row_lines(row.cells);
        }
        return text;
    }

  private:
    static constexpr std::size_t gap = 2;
    static constexpr std::size_t narrowest_wrap = 16;

    std::size_t width_of(std::size_t first, std::size_t count) const {
        return std::accumulate(&widths_[first], &widths_[first] + count, gap * (count - 1));
    }

    void narrow_wrapping_columns() {
        std::size_t limit = screen_.width;
        for (; limit >= narrowest_wrap && width_of(0, widths_.size()) > screen_.width; --limit)
            for (std::size_t i = 0; i < widths_.size(); ++i)
                if (table_.columns[i].wraps)
                    widths_[i] = std::min(widths_[i], limit);
    }

    std::string rule(std::size_t width) const {
        std::string line;
        for (std::size_t i = 0; i < width; ++i)
            line += "─";
        return styled(line, Style::dim, screen_.colour);
    }

    static std::string ended(const std::string& line) {
        return line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }

    std::string group_line() const {
        std::string line;
        for (const ColumnSpan& span : spans_) {
            const std::size_t spare = width_of(span.first, span.count) - display_width(span.heading);
            const auto side = [&](std::size_t width, bool before) {
                if (span.heading.empty() || width < 2)
                    return std::string(width, ' ');
                return before ? rule(width - 1) + ' ' : ' ' + rule(width - 1);
            };
            line += side(spare / 2, true) + styled(span.heading, Style::bold, screen_.colour) +
                    side(spare - spare / 2, false) + std::string(gap, ' ');
        }
        return spans_.empty() ? "" : ended(line);
    }

    std::string row_lines(const std::vector<Table::Cell>& cells) const {
        std::vector<std::vector<std::string>> folded;
        std::size_t height = 1;
        for (std::size_t i = 0; i < cells.size(); ++i) {
            folded.push_back(wrap_text(cell_text(cells[i], table_.columns[i]), widths_[i]));
            height = std::max(height, folded[i].size());
        }
        std::string text;
        for (std::size_t level = 0; level < height; ++level) {
            std::string line;
            for (std::size_t i = 0; i < cells.size(); ++i) {
                const std::string part = level < folded[i].size() ? folded[i][level] : "";
                const std::size_t spare = widths_[i] - display_width(part);
                line.append(to_the_right_[i] ? spare : 0, ' ');
                line.append(styled(part, cells[i].style, screen_.colour));
                line.append(to_the_right_[i] ? gap : spare + gap, ' ');
            }
            text += ended(line);
        }
        return text;
    }

    const Table& table_;
    Screen screen_;
    std::vector<ColumnSpan> spans_;
    std::vector<std::size_t> widths_;
    std::vector<bool> to_the_right_;
};

} // namespace

std::string render_terminal(const Table& table, Screen screen) {
    return table.columns.empty() ? "" : TerminalTable(table, screen).text();
}

} // namespace pest
