// Which tests of a batch can tell each variant from the oracle. The others pass without a run.
#pragma once

#include "execute/runner.hpp"

namespace pest {

class Reach {
  public:
    // Builds the oracle once more, with a mark wherever one of the variants parts from it.
    Reach(const Batch& batch, const std::vector<Subject>& variants);

    // Runs that oracle on the batch's present tests.
    void trace(unsigned jobs);

    // Gives the verdicts of the tests from `first` on, using `runner` for those that need it.
    // Returns how many did.
    std::size_t judge(std::size_t variant, Runner& runner, std::size_t first,
                      std::span<Verdict> verdicts) const;

    double cpu_seconds() const; // of the tracing so far

  private:
    const Batch& batch_;
    std::vector<std::optional<std::vector<std::size_t>>> marks_; // by variant; nothing if every test counts
    std::size_t width_ = 0;                                      // marks in all
    Subject marked_;
    std::vector<std::unique_ptr<Runner>> runners_;
    std::vector<std::vector<char>> reached_; // by mark, then test
};

} // namespace pest
