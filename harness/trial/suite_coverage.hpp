// The oracle's lines and branches that each of many suites covers.
#pragma once

#include "execute/runner.hpp"
#include "statistics/interval.hpp"
#include "trial/suite_pool.hpp"

namespace pest {

class SuiteCoverage {
  public:
    SuiteCoverage(const Batch& batch, std::size_t suites); // the batch must outlive it

    void add(const SuitePool& loaded); // the pool now in the batch

    Share lines(std::size_t suite) const { return {lines_.by_suite.count(suite), lines_.count}; }
    Share branches(std::size_t suite) const { return {branches_.by_suite.count(suite), branches_.count}; }

  private:
    struct Goals {
        std::size_t count = 0;
        BitRows by_suite;
    };

    // A place in the compiled code. Several may stand for one line or branch of the source.
    struct Point {
        bool is_line;
        std::size_t goal;
    };

    const Batch& batch_;
    std::optional<Runner> runner_;
    std::vector<Point> points_;
    Goals lines_;
    Goals branches_;
};

} // namespace pest
