// What every analysis of an oracle goes through: pie, mutate, advise and a report.
#pragma once

#include "execute/batch.hpp"
#include "mutation/metamutant.hpp"

namespace pest {

// Hands over tests, in pieces that each fit a Batch.
struct TestSource {
    std::function<void(const std::function<void(const Tests&)>&)> for_each_batch;
    std::size_t planned = 0; // as far as it is known beforehand
};

class AnalysisRun {
  public:
    // Builds the oracle and its metamutant side by side.
    AnalysisRun(Module analysed, const MetamutantOptions& options);

    // Loads each piece into `batch` and passes it to `use`, whose progress goes on to `progress`.
    using BatchUse = std::function<void(const Tests&, const Progress&)>;
    void analyse(const TestSource& source, const BatchUse& use, const Progress& progress = {});

    std::uint64_t valid_tests() const { return valid_; }
    void require_valid_test() const; // throws an Error that says what was wrong with the first

    const Module module;
    const unsigned jobs;
    std::optional<Batch> batch;
    Metamutant metamutant;

  private:
    std::uint64_t valid_ = 0;
    std::string first_problem_;
};

} // namespace pest
