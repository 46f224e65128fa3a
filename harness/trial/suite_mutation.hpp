// The mutation score of each of many suites, as MutationAnalysis would give it for that suite alone.
#pragma once

#include "mutation/observers.hpp"
#include "statistics/interval.hpp"
#include "trial/suite_pool.hpp"

namespace pest {

class SuiteMutation {
  public:
    SuiteMutation(const Batch& batch, std::size_t suites, unsigned jobs); // the batch must outlive it

    void add(const SuitePool& loaded); // the pool now in the batch

    std::vector<Share> scores() const; // by suite: killed, of the mutants that are not proved equivalent

  private:
    // By test of the pool, a bit for each mutant. A cell is run at most once, however many suites have its
    // test.
    struct Cells {
        BitRows untried; // those that may kill
        BitRows killing;
    };

    bool needs_own_build(std::size_t mutant) const;
    std::vector<bool> wanted_mutants(const SuitePool& pool) const;
    Cells observe(const SuitePool& pool, const std::vector<bool>& wanted);
    void run_own_build(std::size_t mutant, const std::vector<SuitePool::Part>& parts);
    void run_tests(std::size_t suite, std::span<const std::uint32_t> tests, unsigned job, Cells& cells);

    const Batch& batch_;
    std::size_t suites_;
    unsigned jobs_;
    Metamutant metamutant_;
    Observers observers_{batch_, metamutant_, jobs_};
    std::map<std::size_t, std::optional<Subject>> own_builds_; // by mutant; empty if it does not compile
    BitRows killed_{suites_, metamutant_.mutants.size()};
    BitRows reached_{suites_, metamutant_.locations.size()};
};

} // namespace pest
