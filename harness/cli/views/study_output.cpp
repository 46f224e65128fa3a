#include "cli/views/study_output.hpp"

#include "base/text.hpp"
#include "cli/views/output.hpp"
#include "report/study_tables.hpp"

#include <fmt/core.h>

namespace pest {
namespace {

// A strategy whose tests are in the wrong form would otherwise just seem weak.
void note_wasted_strategies(const Study& study) {
    const Manifest& manifest = study.manifest;
    for (std::size_t module = 0; module < manifest.modules.size(); ++module)
        for (std::size_t strategy = 0; strategy < manifest.plan.strategies.size(); ++strategy) {
            std::size_t tests = 0;
            std::size_t invalid = 0;
            for (const std::vector<Outcome>& trial : study.results[module].by_strategy[strategy])
                for (const Outcome& outcome : trial) {
                    tests += outcome.tests;
                    invalid += outcome.invalid;
                }
            const std::string place =
                fmt::format("{}: {}", manifest.modules[module].name, manifest.plan.strategies[strategy]);
            if (tests == 0 && manifest.runs(module, strategy))
                note(place + " gave no test");
            else if (invalid > tests / 2)
                note(fmt::format("{}: {}% of its tests were invalid and killed nothing; pest run shows why",
                                 place, 100 * invalid / tests));
        }
}

} // namespace

void conclude_study(const fs::path& folder, const fs::path& out, Format format) {
    const Study study = load_study(folder);
    const Figures figures = figures_of(study);
    for (const fs::path& file : save_tables(figures, out))
        note(fmt::format(
            "{}: differs from what the results give, and is kept; delete it to have it made again",
            file.string()));
    for (const Skip& skip : figures.skips)
        note(fmt::format("skipped {}: {}", skip.module, skip.reason));
    note_wasted_strategies(study);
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
