// The verdicts of earlier runs on a project. One still holds if no function that ran in its cells has
// changed, and nothing outside functions has.
#pragma once

#include "mutation/case_runner.hpp"

#include <fstream>
#include <mutex>
#include <unordered_map>

namespace pest {

struct PastVerdict {
    std::vector<std::string> killers; // the keys of cases
    std::vector<Verdict> verdicts;    // one for each of those
    std::uint64_t candidates = 0;     // a hash of the cases that could have killed it
    bool complete = false;            // all of those were run, one by one
    bool by_clock = false;
    bool holds = true; // if not, it only hints at the likeliest killer
    Visits visits;
};

class History {
  public:
    History(const Workspace& workspace, const ProjectMetamutant& metamutant);

    const PastVerdict* find(const std::string& mutant_id) const; // as it was when this was made
    // At once, so that a run that is stopped loses nothing. From any thread.
    void add(std::string mutant_id, PastVerdict verdict);

  private:
    std::unordered_map<std::string, PastVerdict> past_;
    std::ofstream log_;
    std::mutex mutex_;
};

} // namespace pest
