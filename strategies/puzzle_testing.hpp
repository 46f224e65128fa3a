// A tiny module with one fault, and campaigns against it.
#pragma once

#include "fuzzers/fuzz_campaign.hpp"
#include "testing/testing.hpp"

namespace pest {

using PuzzleFiles = std::map<std::string, std::string>;

class WhiteBoxPuzzle {
  public:
    explicit WhiteBoxPuzzle(const PuzzleFiles& files, const std::vector<Range>& domain = {})
        : folder_(files), bench_(with_domain(load_puzzle(folder_.path()), {.domain = domain})),
          context_(bench_) {
        register_fuzzers();
    }

    VariantOutcome campaign(const std::string& strategy, std::size_t budget, std::size_t set = 1) {
        StrategySpec spec = parse_strategy(bench_.module(), strategy);
        spec.folder = folder_.path();
        return context_.run({.strategy = spec, .set = set, .budget = {budget}}).at(0);
    }

    // For a kill that is likely in each set, but not certain.
    bool kills_in_some_set(const std::string& strategy, std::size_t budget) {
        for (std::size_t set = 1; set <= 8; ++set)
            if (campaign(strategy, budget, set).first_kill)
                return true;
        return false;
    }

    int kills_in_five(const std::string& strategy, std::size_t budget) {
        int kills = 0;
        for (std::size_t set = 1; set <= 5; ++set)
            kills += campaign(strategy, budget, set).first_kill ? 1 : 0;
        return kills;
    }

  private:
    // Seeds depend on a module's name, and a temporary folder's is random.
    static Module load_puzzle(const fs::path& folder) {
        Module module = load_module(folder);
        module.name = "puzzle";
        return module;
    }

    testing::Files folder_;
    Workbench bench_;
    TrialContext context_;
};

// The oracle answers 0, and the variant 1 where `fault` holds.
inline PuzzleFiles puzzle_files(const std::string& parameters, const std::string& fault) {
    return {
        {"oracle.c", "int oracle(" + parameters + ") { return 0; }\n"},
        {"variants/v1.c", "#include <string.h>\nint bug(" + parameters + ") { return " + fault + "; }\n"}};
}

inline const std::vector<Range> two_wide_ranges{{"a", "0", "1000000"}, {"b", "0", "1000000"}};

} // namespace pest
