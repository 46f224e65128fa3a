// Why the survivors of a kill table were missed, as tables for a terminal.
#pragma once

#include "base/table.hpp"
#include "trial/kill_table.hpp"

namespace pest {

// A variant, a class or a module, with its kills under each strategy.
struct MissLine {
    std::string label;
    std::map<std::string, Kills> kills;
};

struct StrategyColumn {
    std::string strategy;
    std::string heading;
};

// Each ends with a blank line, or is empty if nothing was missed. `subject` heads the labels.
std::string show_causes(const std::vector<MissLine>& variants, const std::vector<StrategyColumn>& columns,
                        Screen screen);
std::string show_cause_counts(const std::string& subject, const std::vector<MissLine>& groups,
                              const std::vector<StrategyColumn>& columns, Screen screen);

std::string_view meaning_of(Miss miss);

} // namespace pest
