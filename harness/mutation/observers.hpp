// The observers of an analysis, one for each job.
#pragma once

#include "base/bits.hpp"
#include "mutation/observer.hpp"

namespace pest {

class Observers {
  public:
    Observers(const Batch& batch, Metamutant& metamutant, unsigned jobs)
        : batch_(batch), metamutant_(metamutant), observers_(jobs) {}

    // Once, on the first valid tests: leaves alone each location whose probes change the program's answer.
    void check_metamutant();

    void watch(Watch watch);
    Observer& operator[](unsigned job); // only from that job's thread
    const std::vector<std::unique_ptr<Observer>>& started() const { return observers_; } // null if not yet
    void stop();

  private:
    const Batch& batch_;
    Metamutant& metamutant_;
    std::vector<std::unique_ptr<Observer>> observers_;
    Watch watch_;
    bool checked_ = false;
};

} // namespace pest
