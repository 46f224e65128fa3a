// Chooses among ways of making a test so that each has its share of the CPU time, whatever its tests cost.
#pragma once

#include "seed.hpp"

#include <algorithm>
#include <array>
#include <pest/random.hpp>

namespace pest::hunt {

template <std::size_t ways> class Shares {
  public:
    using List = std::array<double, ways>;

    Shares() {
        tests_.fill(1);
        spent_.fill(usual_cost);
    }

    void charge(std::size_t way, double cost) {
        tests_[way] += 1;
        spent_[way] += cost;
    }

    void set(const List& shares) {
        double sum = 0;
        for (std::size_t way = 0; way < ways; ++way) {
            sum += shares[way] * tests_[way] / spent_[way];
            odds_[way] = sum;
        }
    }

    std::size_t choose(Random& random) const {
        return std::upper_bound(odds_.begin(), odds_.end() - 1, random.real() * odds_.back()) - odds_.begin();
    }

  private:
    List tests_;
    List spent_;
    List odds_{}; // cumulative
};

} // namespace pest::hunt
