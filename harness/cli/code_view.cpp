#include "cli/code_view.hpp"

#include "base/text.hpp"
#include "cli/views/output.hpp"

namespace pest {

std::string CodeView::place(const SourceSpan& span) const {
    const std::string file =
        project ? file_name(span.file) : metamutant.sources[span.file].path.filename().string();
    return fmt::format("{}{}:{}", project || metamutant.sources.size() > 1 ? file + ":" : "", span.line,
                       span.column);
}

void CodeView::report_skipped(Format format, const std::vector<bool>& wanted) const {
    const std::size_t most_places = project ? 6 : SIZE_MAX;
    std::map<std::string, std::vector<std::string>> places; // by reason
    std::size_t skipped = 0;
    std::size_t all = 0;
    for (std::size_t index = 0; index < metamutant.locations.size(); ++index) {
        const Location& location = metamutant.locations[index];
        if (!wanted.empty() && !wanted[index])
            continue;
        ++all;
        if (!location.skipped.empty()) {
            places[location.skipped].push_back(place(location.span));
            ++skipped;
        }
    }
    if (skipped == 0)
        return;
    const std::string heading = fmt::format("{} of {} not instrumented", skipped, counted(all, "location"));
    Table table{{{.name = "skipped because", .wraps = true}, {.name = "at", .wraps = true}}};
    for (auto& [reason, list] : places) {
        if (const std::size_t count = list.size(); count > most_places) {
            list.resize(most_places);
            list.push_back(fmt::format("and {} more", count - most_places));
        }
        table.add({reason, join(list, " ")});
        if (format != Format::table)
            note(fmt::format("skipped {}: {}", join(list, " "), reason));
    }
    if (format == Format::table)
        print("\n" + paint(heading, Style::bold) + "\n" + render(table, format, output_screen()));
    else
        note(heading);
}

} // namespace pest
