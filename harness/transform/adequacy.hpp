// Measures what a transformation keeps (Harman's Definitions 2 and 8), on a pool of tests.
#pragma once

#include "generate/tracer.hpp"
#include "statistics/interval.hpp"

#include <set>

namespace pest {

struct Adequacy {
    // Of random suites that cover every outcome of the transformed program that the pool does, and have no
    // test that added nothing when it was drawn: those that do the same for the original.
    Share adequate_suites;
    Share same_answers;  // of the valid tests
    Share true_failures; // of the tests on which the transformed program fails: those that fail the original
};

class AdequacyMeter {
  public:
    // The batch must outlive the meter.
    AdequacyMeter(const Batch& batch, const Program& original, const Program& transformed);

    void add(const Tests& tests); // which the batch holds
    Adequacy measure(std::size_t suites, std::uint64_t seed) const;

  private:
    using Outcomes = std::vector<std::uint32_t>;

    const Batch& batch_;
    Tracer original_;
    Tracer transformed_;
    std::set<std::pair<Outcomes, Outcomes>> kinds_; // of test, by what it covers in each program
    Adequacy counted_;
};

} // namespace pest
