// Every variant of a module on every test of one batch, on all cores.
#pragma once

#include "trial/pruning.hpp"

#include <mutex>

namespace pest {

class VariantRuns {
  public:
    VariantRuns(const Workbench& bench, const Batch& batch, unsigned jobs);

    // Runs the batch as it is loaded now, and `meanwhile` beside it. Knowing of more tests lets pruning start
    // early.
    void run(const std::function<void()>& meanwhile, std::size_t tests_to_come = 0);

    std::span<const Verdict> verdicts(std::size_t variant) const;
    std::span<const Reason> reasons(std::size_t variant) const; // as Runner::reasons

  private:
    struct Slice {
        std::size_t variant;
        std::size_t first;
        std::size_t count;
    };

    std::vector<Slice> slices() const;
    void run_slice(const Slice& slice);

    const Workbench& bench_;
    const Batch& batch_;
    unsigned jobs_;
    Pruning pruning_;
    std::vector<Verdict> verdicts_;
    std::vector<Reason> reasons_;

    std::mutex mutex_;
    std::vector<double> seconds_; // by variant, in the last run
    std::vector<std::vector<std::unique_ptr<Runner>>> idle_;
    std::size_t idle_count_ = 0;
};

} // namespace pest
