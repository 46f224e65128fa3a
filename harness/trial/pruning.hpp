// Runs variants on a batch, and spares them the tests that they are certain to pass, once that pays.
#pragma once

#include "execute/pruner.hpp"
#include "generate/workbench.hpp"

namespace pest {

class Pruning {
  public:
    // `variants` index the module's; empty for all.
    Pruning(const Workbench& bench, const Batch& batch, std::vector<std::size_t> variants = {});

    // Call after each load of the batch. `live` of the variants will run it, and about `tests_to_come` more.
    void prepare(std::size_t live, std::size_t tests_to_come, unsigned jobs);

    // The verdicts of the tests from `first` on. Any number of threads may ask, each with its own runner.
    void judge(std::size_t variant, Runner& runner, std::size_t first, std::span<Verdict> verdicts,
               std::span<Reason> reasons) const;

    bool prunes() const { return traced_; } // this load

  private:
    double seconds_to_build() const;

    const Workbench& bench_;
    const Batch& batch_;
    std::vector<std::size_t> variants_; // in order
    double seconds_lost_ = 0;           // so far, for want of a pruning oracle
    std::optional<Pruner> pruner_;
    bool traced_ = false;
    bool given_up_ = false;
};

} // namespace pest
