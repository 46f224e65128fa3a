// Kill tables for people: a row for each variant or class, and a group of columns for each strategy.
#pragma once

#include "base/table.hpp"
#include "trial/kill_table.hpp"

namespace pest {

struct KillView {
    const Taxonomy& taxonomy;
    Format format = Format::table;
    Screen screen;
    bool variants = true; // which rows to show
    bool classes = true;
    std::uint64_t seed = 0;
};

// One module's tables. On a terminal they come with a heading and a key.
std::string show_module_kills(const KillTable& table, const KillView& view);

// One table by module and fault class.
std::string show_corpus_kills(std::vector<KillTable> tables, const KillView& view);

// Where PEST's limits or sandbox decided verdicts, and what it could not see; empty if there is nothing to
// say.
std::string show_caveats(std::span<const KillTable> tables, const KillView& view);

} // namespace pest
