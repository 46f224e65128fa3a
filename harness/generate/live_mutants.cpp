#include "generate/live_mutants.hpp"

#include <algorithm>

namespace pest {

LiveMutants::LiveMutants(const Batch& batch, const Program& program)
    : metamutant_(build_metamutant(batch.module(), program)), observer_(batch, metamutant_) {
    revive();
}

void LiveMutants::revive() {
    live_.clear();
    for (const Mutant& mutant : metamutant_.mutants)
        live_.push_back(mutant.proof.empty() && metamutant_.locations[mutant.location].skipped.empty());
    infected_.assign(size(), false);
}

std::vector<Cell> LiveMutants::infecting_cells(std::span<const Verdict> verdicts,
                                               std::vector<std::uint32_t>& mutants, std::uint64_t most) {
    constexpr std::size_t tries_per_batch = 4;
    std::vector<Cell> cells;
    for (std::uint32_t mutant = 0; mutant < size(); ++mutant) {
        std::size_t tries = live_[mutant] ? tries_per_batch : 0;
        for (std::uint32_t test = 0; test < verdicts.size() && tries > 0 && cells.size() < most; ++test) {
            if (verdicts[test] != Verdict::pass || !observer_.infects(test, mutant))
                continue;
            if (!infected_[mutant])
                events_.push_back({test, mutant, false});
            infected_[mutant] = true;
            cells.push_back(mutant_cell(test, mutant));
            mutants.push_back(mutant);
            --tries;
        }
    }
    return cells;
}

std::uint64_t LiveMutants::run(std::span<const Verdict> verdicts, std::uint64_t most_runs) {
    events_.clear();
    verdicts =
        verdicts.first(std::min<std::uint64_t>({verdicts.size(), observer_.max_tests(), most_runs / 2}));
    if (verdicts.empty() || std::find(live_.begin(), live_.end(), true) == live_.end())
        return 0;
    observer_.watch({.mutants = live_});
    observer_.observe(0, verdicts.size());
    std::uint64_t runs = verdicts.size();

    std::vector<std::uint32_t> mutants;
    const std::vector<Cell> cells = infecting_cells(verdicts, mutants, most_runs - runs);
    Runner& runner = observer_.runner();
    runner.stop_at_first_kill(true);
    const std::span<const Verdict> results = runner.run(cells);
    runner.stop_at_first_kill(false);
    for (std::size_t i = 0; i < cells.size(); ++i) {
        runs += results[i] != Verdict::skipped ? 1 : 0;
        if (kills(results[i])) {
            live_[mutants[i]] = false;
            events_.push_back({cells[i].test, mutants[i], true});
        }
    }
    return runs;
}

double LiveMutants::cpu_seconds() { return observer_.runner().cpu_seconds(); }

} // namespace pest
