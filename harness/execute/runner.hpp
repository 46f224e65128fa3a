// Runs one subject on the tests of a batch, in confined worker processes.
#pragma once

#include "execute/batch.hpp"

#include <span>

namespace pest {

struct RunOptions {
    bool mutant_budget = false;
    // After a kill, skip the cells that directly follow with the same Cell::active, within one call.
    bool stop_at_first_kill = false;
    // Run initialisers in every cell, so that probes and mutants in them take effect.
    bool initialise_per_cell = false;
};

// Starting the worker takes about a millisecond and a call some microseconds, so keep a Runner across
// loads of its batch, which must outlive it. One thread at a time. Results last until the next call.
class Runner {
  public:
    static constexpr std::size_t max_cells = std::size_t{1} << 22U;

    Runner(const Batch& batch, Subject subject, RunOptions options = {});
    ~Runner();

    std::span<const Verdict> run();                                     // every test of the batch
    std::span<const Verdict> run(std::size_t first, std::size_t count); // cell i is test first + i
    std::span<const Verdict> run(std::span<const Cell> cells);
    // A sanitized subject is run on an invalid test too, and if it crashes the answer is that crash.
    Answer observe(const Cell& cell);
    void stop_at_first_kill(bool stop); // for the calls that follow

    std::span<unsigned char> probe_area();
    // The cells of the last call whose `hang` came from the clock and not from the step budget.
    const std::vector<std::size_t>& timed_out() const;
    std::size_t forked_cells() const; // so far
    double cpu_seconds() const;       // used by the workers so far

    struct State;

  private:
    std::unique_ptr<State> state_;
};

// How many verdicts the clock has given in this process, so that a command can flag them.
std::size_t clock_verdicts();

} // namespace pest
