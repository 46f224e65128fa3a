// A strategy as the user names it: `name`, `name:key=value,...`, `command:WORDS`, `mine.cpp`, or a module's
// R100.
#pragma once

#include "corpus/module.hpp"

#include <pest/strategy.hpp>

namespace pest {

struct StrategySpec {
    std::string name; // as typed, and as tables show it
    const StrategyKind* kind = nullptr;
    std::map<std::string, std::string, std::less<>> parameters; // every one, with defaults filled in
    fs::path folder; // where relative files are; empty for the current folder
    std::size_t sets = 1;
    std::size_t size = 1000; // tests in a set, at most; Setup::unlimited for a whole suite

    bool white_box() const { return kind->white_box; }
};

// Every built-in strategy, by name.
std::vector<const StrategyKind*> strategy_kinds();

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
