// The tests that a lab is made with, and which faults they find.
#pragma once

#include "generate/workbench.hpp"
#include "lab/lab.hpp"

namespace pest {

using KillSet = std::vector<std::size_t>; // tests of the pool, rising

// Excel's limits on a cell, and no character that cannot be typed or pasted into one.
bool fits_a_cell(std::string_view text);

class TestPool {
  public:
    static constexpr std::size_t random_count = 3000;

    // Random tests from the module's input model, its witnesses and suites, `more`, and the handout's
    // examples. At first only those are usable whose input and answer each fit a cell.
    TestPool(const Workbench& bench, std::uint64_t seed, const Tests& examples, const Tests& more = {});

    void use_tests_beyond_cells();

    // Adds a test for each subject that none kills, if a longer search finds one.
    void complete(const std::vector<Subject>& subjects, unsigned jobs);

    KillSet kills_of(const Subject& subject) const;
    std::vector<KillSet> kills_of(const std::vector<Subject>& subjects, unsigned jobs) const;
    double failure_rate(const KillSet& kills) const; // among the valid random tests
    bool has_example(const KillSet& kills) const;
    std::uint64_t most_steps() const; // of the oracle

    std::string small_killer(const Subject& subject, const KillSet& kills) const;

    // A short, ordinary test that gives away as few of these faults as it can.
    std::optional<LabExample> template_example(const std::vector<KillSet>& kills) const;

    // The fewest tests that kill all these subjects, each made as small as it can be, with their answers.
    Tests solution(const std::vector<Subject>& subjects, const std::vector<KillSet>& kills,
                   unsigned jobs) const;

    bool usable(std::size_t test) const { return usable_[test]; }
    const Batch& batch() const { return batch_; }

  private:
    void load();

    const Workbench& bench_;
    std::uint64_t seed_;
    Tests tests_;
    std::size_t random_ = 0;
    std::size_t first_example_ = 0;
    std::size_t examples_end_ = 0;
    bool within_cells_ = true;
    Batch batch_;
    std::vector<bool> usable_; // valid, and a student could hand it in
};

} // namespace pest
