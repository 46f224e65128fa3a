#include "cli/views/study_output.hpp"

#include "base/text.hpp"
#include "cli/views/output.hpp"
#include "report/study_tables.hpp"

#include <fmt/core.h>

namespace pest {

void conclude_study(const fs::path& folder, const fs::path& out, Format format) {
    const Figures figures = figures_of(load_study(folder));
    const std::vector<fs::path> differing = save_tables(figures, out);
    for (const fs::path& file : differing)
        note(fmt::format(
            "{}: differs from what the results give, and is kept; delete it to have it made again",
            file.string()));
    if (!differing.empty() && figures.manifest.format == 1)
        note("the PEST that made this folder counted a fixed suite as many trials, and its p-values were "
             "rough; "
             "quote the figures below, or the tables of pest tables DIR --out NEW");
    for (const Skip& skip : figures.skips)
        note(fmt::format("skipped {}: {}", skip.module, skip.reason));
    note(fmt::format("tables are in {}", out.string()));

    const std::string answer = plain_answer(figures);
    const std::vector<StudyTable> tables = paper_tables(figures);
    if (format != Format::table) {
        print(for_people(format) ? tables.at(0).table : data_tables(figures).at(0).table, format);
        for (const std::string_view line : split_lines(answer))
            note(line);
        return;
    }
    for (const std::string_view name : {"modules", "categories", "strategies"})
        for (const StudyTable& table : tables)
            if (table.name == name &&
                (table.table.rows.size() > 1 || name == "strategies" || figures.by_strategy.empty())) {
                print(paint(table.caption, Style::bold) + '\n');
                print(table.table, format);
                print("\n");
            }
    for (const std::string_view line : split_lines(answer))
        print(printable(line) + '\n');
}

} // namespace pest
