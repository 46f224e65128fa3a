// The tests of a strategy's sets, in batches of bounded size.
#pragma once

#include "generate/strategy_spec.hpp"
#include "generate/workbench.hpp"
#include "mutation/analysis_run.hpp"

#include <utility>

namespace pest {

// One set, begun. The workbench and the spec must outlive it, and `model` too, which stands in for the
// workbench's if given. Whatever the strategy throws comes out as an Error that names it.
std::unique_ptr<Strategy> start_strategy(const Workbench& bench, const StrategySpec& strategy,
                                         std::uint64_t seed_of_set, std::size_t budget,
                                         const InputModel* model = nullptr);

// Makes the strategy's own workbench, or none. Either way, the strategy then asks for no other.
inline std::unique_ptr<Workbench> take_own_workbench(StrategySpec& strategy, const Workbench& bench) {
    const auto make = std::exchange(strategy.own_workbench, nullptr);
    return make ? make(bench) : nullptr;
}

// Appends up to `count` tests, but fewer if they grow too large for a batch. False once the strategy has
// ended.
bool fill_batch(Strategy& strategy, Tests& tests, std::size_t count);

// The most tests that a white-box strategy is asked for at once.
inline constexpr std::size_t white_box_batch = 16384;

struct TestChunk {
    // A run of tests from one set.
    struct Part {
        std::size_t set = 1;
        std::size_t first_number = 1; // of its first test, within the set
        std::size_t begin = 0;        // in `tests`
        std::size_t end = 0;
    };
    Tests tests;
    std::vector<Part> parts;
};

// Small sets share a chunk and a large one spans several; where chunks end depends on the tests alone, not on
// jobs. A white-box strategy gets its feedback from the oracle here, since the tests are for no one variant.
class TestStream {
  public:
    TestStream(const Workbench& bench, StrategySpec strategy, std::uint64_t seed, unsigned jobs = 1);
    ~TestStream();

    bool next(TestChunk& chunk); // replaces the chunk; false when no test is left

  private:
    struct State;
    std::unique_ptr<State> state_;
};

// Every set of every strategy, pooled, for commands that do not tell them apart.
void for_each_batch(const Workbench& bench, const std::vector<StrategySpec>& strategies, std::uint64_t seed,
                    const std::function<void(const Tests&)>& use, unsigned jobs = 1);

// The same, for an analysis. The workbench and the strategies must outlive it.
TestSource test_source(const Workbench& bench, const std::vector<StrategySpec>& strategies,
                       std::uint64_t seed, unsigned jobs);

} // namespace pest
