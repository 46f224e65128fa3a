// The mutants of the program under test that a trial's tests have not yet killed.
#pragma once

#include "mutation/observer.hpp"

#include <pest/feedback.hpp>

namespace pest {

class LiveMutants {
  public:
    LiveMutants(const Batch& batch, const Program& program);

    void revive();

    // Sees which live mutants the batch's tests infect and runs each on a few of those tests, in at most
    // `most_runs` runs, which it returns. Only tests that the program passes are used: on those its answer is
    // the oracle's, so a mutant's verdict gives nothing away.
    std::uint64_t run(std::span<const Verdict> verdicts, std::uint64_t most_runs);

    std::span<const MutantEvent> events() const { return events_; } // of the last run
    std::size_t size() const { return metamutant_.mutants.size(); }
    double cpu_seconds();

  private:
    std::vector<Cell> infecting_cells(std::span<const Verdict> verdicts, std::vector<std::uint32_t>& mutants,
                                      std::uint64_t most);

    Metamutant metamutant_;
    Observer observer_;
    std::vector<bool> live_;
    std::vector<bool> infected_;
    std::vector<MutantEvent> events_;
};

} // namespace pest
