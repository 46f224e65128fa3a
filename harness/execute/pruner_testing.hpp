// For the tests of pruning: small changes to a program, with the tests on which each must be run.
#pragma once

#include "execute/engine_testing.hpp"
#include "execute/pruner.hpp"

namespace pest::testing {

struct Change {
    std::string from;
    std::string to;
    // For each test: . if it is spared, else its verdict's initial, or ? for a run whose verdict is the
    // compiler's choice.
    std::string cells;
};

inline std::string changed(std::string text, const std::string& from, const std::string& to) {
    REQUIRE_MESSAGE(text.find(from) != text.npos, from);
    return text.replace(text.find(from), from.size(), to);
}

// The tests are 0, 1, 2 and so on, and the changes are to the last file.
inline void check_changes(const Module& module, const std::vector<Change>& changes) {
    std::vector<Subject> variants(changes.size());
    std::vector<Program> programs(changes.size(), module.oracle);
    for (std::size_t at = 0; at < changes.size(); ++at) {
        std::string& text = programs[at].files.back().text;
        text = changed(text, changes[at].from, changes[at].to);
    }
    parallel_for(changes.size(), default_jobs(),
                 [&](std::size_t at, unsigned) { variants[at] = build_subject(module, programs[at]); });
    Tests tests;
    while (tests.size() < changes.front().cells.size())
        tests.add(std::to_string(tests.size()));
    Batch batch(module);
    batch.load(tests);
    Pruner pruner(batch, variants);
    pruner.trace(1);
    CHECK(pruning_failures().empty());
    for (std::size_t at = 0; at < changes.size(); ++at) {
        Runner runner(batch, variants[at]);
        const auto verdicts = runner.run();
        std::string cells;
        for (const Verdict verdict : verdicts)
            cells += verdict == Verdict::pass ? '.' : '!'; // a ! that stays is a wrong verdict
        for (const Cell& cell : pruner.needed_cells(at, 0, tests.size()))
            cells[cell.test] =
                changes[at].cells[cell.test] == '?' ? '?' : name_of(verdicts[cell.test]).front();
        CHECK_MESSAGE(cells == changes[at].cells, changes[at].from, " -> ", changes[at].to);
    }
}

} // namespace pest::testing
