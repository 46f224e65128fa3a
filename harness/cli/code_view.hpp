// Analysed code as the terminal and reports name it, whether it is a target's or a project's.
#pragma once

#include "base/table.hpp"
#include "generate/strategy_spec.hpp"
#include "mutation/metamutant.hpp"

namespace pest {

struct CodeView {
    const Metamutant& metamutant;
    std::string title;
    std::vector<std::string> file_names;  // of Metamutant::sources
    std::vector<StrategySpec> strategies; // that made the tests
    bool whole_program = false;
    bool project = false;

    const std::string& file_name(std::size_t source) const { return file_names[source]; }
    std::string
    place(const SourceSpan& span) const; // LINE:COLUMN, after the file's name if there are several

    // How many locations are not instrumented, and where; notes, unless the format is `table`.
    // `wanted` is by location, or empty for all.
    void report_skipped(Format format, const std::vector<bool>& wanted = {}) const;
};

} // namespace pest
