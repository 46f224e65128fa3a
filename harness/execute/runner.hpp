// Runs one subject on the tests of a batch.
#pragma once

#include "execute/batch.hpp"

namespace pest {

// Starting one takes about a millisecond and a call some microseconds, so keep a Runner across loads of its
// batch, which must outlive it. One thread at a time. Results last until the next call.
class Runner {
  public:
    static constexpr std::size_t max_cells = std::size_t{1} << 22U;

    Runner(const Batch& batch, Subject subject, RunOptions options = {});

    std::span<const Verdict> run();                                     // every test of the batch
    std::span<const Verdict> run(std::size_t first, std::size_t count); // cell i is test first + i
    std::span<const Verdict> run(std::span<const Cell> cells);
    Answer observe(const Cell& cell);
    void stop_at_first_kill(bool stop) { stop_at_first_kill_ = stop; } // for the calls that follow

    // For each cell of the last call to run. One means something only where the verdict kills or is
    // `unjudged`.
    std::span<const Reason> reasons() const { return last_.reasons; }
    // The cells of that call whose `hang` came from time, and not from steps.
    std::vector<std::size_t> timed_out() const;

    // The start of the probe area. It stays where it is until a call asks for more of it.
    std::span<unsigned char> probe_area(std::size_t bytes) { return subject_->probe_area(bytes); }
    std::size_t forked_cells() const { return subject_->forked_cells(); } // so far
    double cpu_seconds() const { return subject_->cpu_seconds(); }        // so far

  private:
    const Batch& batch_;
    std::unique_ptr<SubjectRunner> subject_;
    bool stop_at_first_kill_;
    Verdicts last_;
};

// How many verdicts the clock has given in this process, so that a command can flag them.
std::size_t clock_verdicts();
void count_clock_verdict();

} // namespace pest
