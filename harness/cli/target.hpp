// TARGET: a module, or a function in a user's own files, with the tests to run on it.
#pragma once

#include "cli/code_view.hpp"
#include "cli/test_options.hpp"
#include "generate/test_stream.hpp"

namespace pest {

// For Command: operands "TARGET" and "[FILE]...", and these options with after_dashes = "FLAGS".
std::vector<Option> target_options(); // the test options, --jobs and --seed among them
extern const char* const target_description;

struct Target {
    Module module;
    TestOptions tests;
    std::vector<StrategySpec> strategies;  // that `tests` names
    std::vector<fs::path> analysed;        // the files to instrument
    std::map<fs::path, std::string> names; // of its files, as the user knows them
};

Target read_target(const Arguments& arguments);

// The analysis of a target, with what the terminal shows of it.
class TargetRun : public AnalysisRun {
  public:
    // The jobs and files of `options` come from the arguments.
    explicit TargetRun(const Arguments& arguments, MetamutantOptions options = {});

    // Analyses the target's tests. Shows progress, says beforehand how long a long run will take, and throws
    // an Error if no test was valid.
    void for_each_batch(const std::string& label, const BatchUse& use);

    CodeView view() const;

    // Throws an Error if these were all the valid tests.
    void report_unstable(std::uint64_t unstable) const;

    Target target;
    Workbench bench;
    std::uint64_t seed;

  private:
    TargetRun(Target chosen, const Arguments& arguments, MetamutantOptions options);
};

} // namespace pest
