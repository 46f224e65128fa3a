// Every variant of a module on every test of one batch, on all cores.
#pragma once

#include "execute/reach.hpp"
#include "experiment/workbench.hpp"

#include <mutex>

namespace pest {

class VariantRuns {
  public:
    VariantRuns(const Workbench& bench, const Batch& batch, unsigned jobs);

    // Runs the batch as it is loaded now, and `meanwhile` beside it.
    void run(const std::function<void()>& meanwhile);

    std::span<const Verdict> verdicts(std::size_t variant) const;

  private:
    struct Slice {
        std::size_t variant;
        std::size_t first;
        std::size_t count;
    };

    std::vector<Slice> slices() const;
    void run_slice(const Slice& slice);
    void prune_once_it_pays();

    const Workbench& bench_;
    const Batch& batch_;
    unsigned jobs_;
    std::vector<Verdict> verdicts_;
    std::optional<Reach> reach_;
    double steps_so_far_ = 0; // the oracle's

    std::mutex mutex_;
    std::vector<double> seconds_; // by variant, in the last run
    std::vector<std::vector<std::unique_ptr<Runner>>> idle_;
    std::size_t idle_count_ = 0;
};

} // namespace pest
