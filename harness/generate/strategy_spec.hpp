// A strategy as the user names it: `name`, `name:key=value,...`, `command:WORDS`, `mine.cpp`, or a module's
// R100.
#pragma once

#include "base/error.hpp"
#include "corpus/module.hpp"

#include <functional>
#include <pest/strategy.hpp>

namespace pest {

class UserCode;
class Workbench;

// The strategy cannot run on this module, though it may on another.
class Unsuitable : public Error {
  public:
    using Error::Error;
};

struct StrategySpec {
    std::string name;       // as typed, and as tables show it
    std::string definition; // what a module's own name stands for; otherwise empty
    const StrategyKind* kind = nullptr;
    const UserCode* code = nullptr;                             // of a user's .cpp file
    std::map<std::string, std::string, std::less<>> parameters; // every one, with defaults filled in
    fs::path folder; // where relative files are; empty for the current folder
    std::size_t sets = 1;
    std::size_t size = 1000; // tests in a set, at most; Setup::unlimited for a whole suite

    // If set, feedback comes from this copy of the program under test. Verdicts never do.
    std::function<Program(const Module&, const Program&)> feedback_copy;
    // If set, its tests are not the module's, and run on this workbench, which the given one must outlive.
    std::function<std::unique_ptr<Workbench>(const Workbench&)> own_workbench;

    bool white_box() const { return kind->white_box; }
    bool external() const { return kind->make == nullptr; }
    fs::path suite() const; // the file or folder that it reads, if it is a suite
};

// Every built-in strategy, by name.
std::vector<const StrategyKind*> strategy_kinds();

// From now on, `apply` completes the spec of each built-in strategy that has this parameter.
void register_parameter(const std::string& name, void (*apply)(StrategySpec&));

// Compiles and loads a user's strategy, once for each file.
std::pair<const StrategyKind*, const UserCode*> load_strategy_file(const fs::path& file);

// Throws an Error for an unknown name or parameter. Compiles and loads a .cpp file.
StrategySpec parse_strategy(const Module& module, const std::string& text);
StrategySpec suite_strategy(const fs::path& file);

// The tests that a command line names.
struct TestOptions {
    std::vector<std::string> strategies;
    std::vector<std::string> suites;
    std::vector<Range> domain;
    std::optional<std::size_t> sets;
    std::optional<std::size_t> size;
    bool exhaustive = false;
};

// The module with options.domain in place of its own ranges for those parameters.
Module with_domain(Module module, const TestOptions& options);

// The named strategies, then the suites. With none: `random` if a domain is given, or else the module's
// defaults, or else `random` and the files in its suites/.
std::vector<StrategySpec> choose_strategies(const Module& module, const TestOptions& options);

// `seed` is --seed. Sets and trials count from 1.
std::uint64_t set_seed(std::uint64_t seed, const Module& module, const StrategySpec& strategy,
                       std::size_t set);

} // namespace pest
