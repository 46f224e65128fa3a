// The domain-to-range ratio of a whole program, over an enumerated domain.
#pragma once

#include "pie/pie.hpp"

namespace pest {

class DomainAndRange {
  public:
    DomainAndRange();
    void add(const Batch& batch, const Tests& loaded); // its valid tests and the oracle's answers

    DistinctCount domain() const;
    DistinctCount range() const;
    std::optional<double> ratio() const;

  private:
    std::vector<std::uint64_t> inputs_; // each holds a DistinctHashes
    std::vector<std::uint64_t> answers_;
};

} // namespace pest
