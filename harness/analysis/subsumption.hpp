// Which faults add nothing to a score, since whatever kills a harder one kills them too.
#pragma once

#include <cstddef>
#include <vector>

namespace pest {

class Subsumption {
  public:
    explicit Subsumption(std::size_t faults);
    void add(const std::vector<std::vector<bool>>& kills); // [fault][test], one batch after another

    bool killed(std::size_t fault) const { return killed_[fault]; }
    // Whatever kills some other fault kills this one. Of faults with the same kills, the first is not.
    bool subsumed(std::size_t fault) const;

  private:
    std::vector<bool> killed_;
    std::vector<std::vector<bool>> alone_; // [a][b]: some test kills a and not b
};

} // namespace pest
