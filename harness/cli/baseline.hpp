// The tests that fail on the original. They kill nothing, so no score would show them.
#pragma once

#include "cli/target.hpp"

namespace pest {

class Baseline {
  public:
    void check(const TargetRun& run, const Tests& tests); // which are in its batch
    void report() const;                                  // names the first few, and counts them all
    bool passes() const { return failures_ == 0; }

  private:
    std::size_t failures_ = 0;
    std::optional<std::string> status_; // a whole program's last exit status, until one is 0
    std::vector<std::string> first_failures_;
};

} // namespace pest
