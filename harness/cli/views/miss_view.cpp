#include "cli/views/miss_view.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace pest {
namespace {

// Columns that do not fit beside each other go on in another table, after the same `labels` first ones.
std::string render_in_parts(const Table& whole, std::size_t labels, Screen screen) {
    constexpr std::size_t gap = 2;
    const auto width_of = [&](std::size_t column) {
        std::size_t width = display_width(whole.columns[column].name);
        for (const Table::Row& row : whole.rows)
            width = std::max(width, display_width(cell_text(row.cells[column])));
        return width + gap;
    };
    std::string text;
    for (std::size_t next = labels; next < whole.columns.size() && !whole.rows.empty();) {
        Table part{{}, std::vector<Table::Row>(whole.rows.size())};
        std::size_t width = 0;
        const auto take = [&](std::size_t column) {
            width += width_of(column);
            part.columns.push_back(whole.columns[column]);
            for (std::size_t row = 0; row < whole.rows.size(); ++row)
                part.rows[row].cells.push_back(whole.rows[row].cells[column]);
        };
        for (std::size_t label = 0; label < labels; ++label)
            take(label);
        do
            take(next++);
        while (next < whole.columns.size() && width + width_of(next) <= screen.width);
        text += render(part, Format::table, screen) + '\n';
    }
    return text;
}

template <class CellOf>
void add_unless_blank(Table& table, std::vector<Table::Cell> row, const MissLine& line,
                      const std::vector<StrategyColumn>& columns, CellOf cell_of) {
    bool any = false;
    for (const StrategyColumn& column : columns) {
        const auto kills = line.kills.find(column.strategy);
        const std::optional<Table::Cell> cell =
            kills != line.kills.end() ? cell_of(kills->second) : std::nullopt;
        any = any || cell;
        row.push_back(cell.value_or(Table::Cell().shown_as("")));
    }
    if (any)
        table.add(std::move(row));
}

Table table_under(std::vector<Table::Column> labels, const std::vector<StrategyColumn>& columns) {
    for (const StrategyColumn& column : columns)
        labels.push_back({column.heading});
    return {std::move(labels)};
}

} // namespace

std::string show_causes(const std::vector<MissLine>& variants, const std::vector<StrategyColumn>& columns,
                        Screen screen) {
    Table table = table_under({{"missed"}}, columns);
    for (const MissLine& line : variants)
        add_unless_blank(table, {line.label}, line, columns, [](const Kills& kills) {
            return kills.misses.empty() ? std::nullopt
                                        : std::optional<Table::Cell>(name_of(kills.misses.begin()->first));
        });
    return render_in_parts(table, 1, screen);
}

std::string show_cause_counts(const std::string& subject, const std::vector<MissLine>& groups,
                              const std::vector<StrategyColumn>& columns, Screen screen) {
    Table table = table_under({{subject}, {"missed as"}}, columns);
    for (const MissLine& line : groups)
        for (const Miss miss : all_misses)
            add_unless_blank(table, {line.label, name_of(miss)}, line, columns, [&](const Kills& kills) {
                return kills.misses.contains(miss) ? std::optional<Table::Cell>(kills.misses.at(miss))
                                                   : std::nullopt;
            });
    return render_in_parts(table, 2, screen);
}

std::string_view meaning_of(Miss miss) {
    constexpr std::array meanings{"no test executes the fault",
                                  "tests execute the fault, but it never changes the state",
                                  "no test fails, and PEST cannot tell whether the state changes",
                                  "the fault changes the state, but never the answer"};
    return meanings[static_cast<std::size_t>(miss)];
}

} // namespace pest
