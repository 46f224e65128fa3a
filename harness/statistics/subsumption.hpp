// Which faults add nothing to a score, since whatever kills a harder one kills them too.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_set>
#include <vector>

namespace pest {

// Takes one batch of tests after another, in memory that does not grow with them.
class Subsumption {
  public:
    explicit Subsumption(std::size_t faults) : words_(faults / 64 + 1), killed_with_(faults) {}

    void add(const std::vector<std::vector<bool>>& kills); // [fault][test]
    // For each fault in turn, `words` words with a bit for each test.
    void add(std::span<const std::uint64_t> kills, std::size_t words, unsigned jobs);

    bool killed(std::size_t fault) const { return !killed_with_[fault].empty(); }
    // Whatever kills some other fault kills this one. Of faults with the same kills, the first is not.
    bool subsumed(std::size_t fault) const;

  private:
    std::size_t words_;
    std::vector<std::vector<std::uint64_t>> killed_with_; // [a]: those killed by every test that kills a
    std::unordered_set<std::uint64_t> seen_;              // hashes of the sets that single tests kill
};

} // namespace pest
