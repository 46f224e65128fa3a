// Tests made ready for workers, with the oracle's answers.
#pragma once

#include "compile/subject.hpp"
#include "runtime/verdict.hpp"

#include <memory>
#include <pest/tests.hpp>

namespace pest {

// `process` forks for every cell; `automatic` only for a cell that asks the kernel for something.
enum class Isolation { automatic, process };

// What one subject did on one test, for people to read.
struct Answer {
    Verdict verdict = Verdict::pass;
    std::string value;  // returned: a number, an enumerator's name, a string; a program's exit status
    std::string output; // standard output
    std::string detail; // why it failed: a signal's name, a sanitizer's report
    std::uint64_t steps = 0;
};

// Making one builds the oracle and costs a few milliseconds, so keep it and load it again and again.
// Between loads, any number of threads may read it and run their own Runners on it.
class Batch {
  public:
    static constexpr std::size_t max_tests = std::size_t{1} << 20U;
    static constexpr std::size_t max_bytes = std::size_t{256} << 20U;

    explicit Batch(const Module& module, Isolation isolation = Isolation::automatic);
    // Needs no compiler: of the module it reads only the name, limits, tolerance and ignore_case.
    Batch(const Module& module, Signature signature, Subject oracle,
          Isolation isolation = Isolation::automatic);
    ~Batch();

    // Replaces the tests and runs the oracle on them.
    void load(const Tests& tests, unsigned jobs = 1);

    std::size_t size() const;
    std::size_t invalid_count() const;
    bool valid(std::size_t test) const;
    std::string why_invalid(std::size_t test) const;
    Answer oracle_answer(std::size_t test) const; // its verdict is `invalid` if the test does not fit
    std::uint64_t oracle_steps(std::size_t test) const;
    std::uint64_t valid_oracle_steps() const; // summed over the valid tests
    double oracle_cpu_seconds() const;        // used by the oracle's workers so far

    const Module& module() const;
    const Signature& signature() const;

    struct State;
    const State& state() const { return *state_; }

  private:
    std::unique_ptr<State> state_;
};

} // namespace pest
