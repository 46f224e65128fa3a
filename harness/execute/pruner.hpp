// Which tests of a batch can tell each variant from the oracle. The others pass without a run.
#pragma once

#include "compile/pruning_oracle.hpp"
#include "execute/runner.hpp"

namespace pest {

class Pruner {
  public:
    // Builds the pruning oracle.
    Pruner(const Batch& batch, const std::vector<Subject>& variants);

    // Runs it on the batch's present tests. Returns how many cells that spares.
    std::size_t trace(unsigned jobs);

    // Those of `count` tests from `first` on which the variant has to run.
    std::vector<Cell> needed_cells(std::size_t variant, std::size_t first, std::size_t count) const;

    // Gives the verdicts of the tests from `first` on, using `runner` for those that need it.
    // Returns how many did.
    std::size_t judge(std::size_t variant, Runner& runner, std::size_t first, std::span<Verdict> verdicts,
                      std::span<Reason> reasons = {}) const;

    double cpu_seconds() const; // of the tracing so far

  private:
    const Batch& batch_;
    PruningOracle oracle_;
    std::vector<std::unique_ptr<Runner>> runners_;
    std::vector<std::vector<std::uint64_t>> needed_; // by variant, a bit for each test
    std::vector<std::size_t> spared_;                // by variant
};

} // namespace pest
