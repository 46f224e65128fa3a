// The tests that a lab is made with, and which faults they find.
#pragma once

#include "generate/workbench.hpp"

namespace pest {

using KillSet = std::vector<std::size_t>; // tests of the pool, rising

class TestPool {
  public:
    static constexpr std::size_t random_count = 3000;

    // Random tests from the module's input model, then its witnesses and suites, then `more`.
    TestPool(const Workbench& bench, std::uint64_t seed, const Tests& more = {});

    // Adds a test for each subject that none kills, if a longer search finds one.
    void complete(const std::vector<Subject>& subjects, unsigned jobs);

    KillSet kills_of(const Subject& subject) const;
    std::vector<KillSet> kills_of(const std::vector<Subject>& subjects, unsigned jobs) const;
    double failure_rate(const KillSet& kills) const; // among the valid random tests
    std::uint64_t most_steps() const;                // of the oracle

    // The fewest tests that kill all these subjects, each made as small as it can be, with their answers.
    Tests solution(const std::vector<Subject>& subjects, const std::vector<KillSet>& kills,
                   unsigned jobs) const;

    std::string answer(std::size_t test) const; // as a student would write it
    bool usable(std::size_t test) const { return usable_[test]; }
    const Batch& batch() const { return batch_; }

  private:
    void load();

    const Workbench& bench_;
    std::uint64_t seed_;
    Tests tests_;
    std::size_t random_ = 0;
    Batch batch_;
    std::vector<bool> usable_; // valid, and a student could hand it in
};

} // namespace pest
