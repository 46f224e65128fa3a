// Subjects x tests -> verdicts. Batch and Runner are what the rest of PEST uses; a back end stands behind
// them, and is the only part that knows how a subject is run. native_backend.hpp has the one for C and C++.
#pragma once

#include "compile/subject.hpp"
#include "runtime/verdict.hpp"

#include <memory>
#include <pest/tests.hpp>
#include <span>
#include <unordered_map>

namespace pest {

// What one subject did on one test, for people to read.
struct Answer {
    Verdict verdict = Verdict::pass;
    Reason reason = Reason::none;
    std::string value;   // returned: a number, an enumerator's name, a string; a program's exit status
    std::string output;  // standard output
    std::string effects; // a line for each parameter that it wrote through, and for each file
    std::string
        stated; // what a suite gives as the expected answer: the value, or else the output or the effects
    std::string detail; // what more there is to say than the reason: a status, a place
    std::uint64_t steps = 0;
};

struct RunOptions {
    bool mutant_budget = false;
    // After a kill, skip the cells that directly follow with the same Cell::active, within one call.
    bool stop_at_first_kill = false;
    // Run initialisers in every cell, so that probes and mutants in them take effect.
    bool initialise_per_cell = false;
    // Use the one probe area that the batch has for runners that take turns, and not one of its own.
    bool common_probe_area = false;
};

// The cells of one call: those that are listed, or else `count` consecutive tests.
struct Cells {
    std::span<const Cell> listed;
    std::size_t first = 0;
    std::size_t count = 0;
};

// Each has an entry for each cell. A reason means something only where the verdict kills or is `unjudged`.
struct Verdicts {
    std::span<const Verdict> verdicts;
    std::span<const Reason> reasons;
};

// One subject, ready to run on whatever tests its back end has loaded.
class SubjectRunner {
  public:
    virtual ~SubjectRunner() = default;

    virtual Verdicts run(Cells cells, bool stop_at_first_kill) = 0;
    virtual Answer observe(const Cell& cell) = 0; // of a valid test
    virtual std::span<unsigned char> probe_area(std::size_t bytes) = 0;
    virtual double cpu_seconds() const = 0;
    virtual std::size_t forked_cells() const { return 0; }
};

// What the oracle's runs on one list of tests showed.
struct Screening {
    std::unordered_map<std::size_t, std::string> invalid; // why, by test
    std::vector<std::string> caveats; // whatever PEST refused the oracle, or cannot see of it
};

// One module's oracle, and the tests that it was last given.
class Backend {
  public:
    virtual ~Backend() = default;

    virtual Screening load(const Tests& tests, unsigned jobs) = 0;
    virtual Answer oracle_answer(std::size_t test) const = 0;
    virtual std::uint64_t oracle_steps(std::size_t test) const = 0;
    virtual double oracle_cpu_seconds() const = 0;
    virtual std::unique_ptr<SubjectRunner> start(Subject subject, RunOptions options) const = 0;
};

} // namespace pest
