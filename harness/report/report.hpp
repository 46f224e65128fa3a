// One self-contained web page about modules, analysed sources and comparisons.
#pragma once

#include "mutation/mutation.hpp"
#include "pie/pie.hpp"
#include "study/figures.hpp"
#include "trial/kill_table.hpp"

namespace pest {

struct WitnessAnswers {
    Answer oracle;
    Answer variant;
};

struct ModuleReport {
    KillTable kills;
    std::vector<std::optional<WitnessAnswers>> witnesses; // by variant; none if it has no witness
};

struct SourceReport {
    std::string name;
    std::vector<StrategySpec> strategies; // that made the tests
    Metamutant metamutant;
    std::vector<std::string> file_names; // of Metamutant::sources
    std::optional<PieResult> pie;
    std::optional<MutationResult> mutation;
};

struct StudyReport {
    std::string name;
    Figures figures;
};

// The page has a view for each list that is not empty.
struct Report {
    std::uint64_t seed = 1;
    Taxonomy taxonomy; // shown first, before the built-in ones; may be left empty
    std::vector<ModuleReport> modules;
    std::vector<SourceReport> sources;
    std::vector<StudyReport> studies;
};

// Throws an Error if the page was not built, or if `file` is anything but an earlier report. Call it before
// the work that the report is about.
void check_report_file(const fs::path& file);

void write_report(const fs::path& file, const Report& report);

} // namespace pest
