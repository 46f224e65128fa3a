// One seeded run of a strategy against a module's variants, within a budget.
#pragma once

#include "execute/runner.hpp"
#include "generate/test_stream.hpp"
#include "trial/decided_cells.hpp"

namespace pest {

// Whichever runs out first. Each variant has the whole of it: its seconds are those of making the tests, of
// the oracle, and of its own runs.
struct Budget {
    std::size_t tests = Setup::unlimited;
    std::optional<double> cpu_seconds;
};

struct Trial {
    StrategySpec strategy;  // its sets and size play no part
    std::uint64_t seed = 0; // --seed
    std::size_t set = 1;    // the trial's number
    Budget budget;
    bool stop_at_kill = true;          // run a variant no further once it is killed
    bool oracle_feedback = false;      // a white-box strategy hears of the oracle, not of the variant
    std::vector<std::size_t> variants; // indexes into module.variants; empty for all
    const InputModel* model = nullptr; // stands in for the module's
    // If set, told of each cell that kills or is unjudged; `test` counts from 1.
    std::function<void(std::size_t variant, std::size_t test, Reason reason, std::string_view input)>
        on_failure;
    // If set, told of a variant's verdicts while TrialContext::batch() holds their tests. Not by a fuzzer.
    std::function<void(const Tests& tests, std::span<const Verdict> verdicts)> on_batch;
};

struct VariantOutcome {
    std::size_t variant = 0;
    std::size_t tests = 0; // charged to the budget, with invalid ones and any runs of mutants
    std::size_t invalid = 0;
    std::size_t tests_failed = 0;
    double cpu_seconds = 0;
    DecidedCells decided;

    std::optional<std::size_t> first_kill; // from 1; the fields below describe it
    double first_kill_seconds = 0;
    Verdict verdict = Verdict::pass;
    Reason reason = Reason::none;
    std::string killing_test;
};

// One variant's share of one batch.
struct BatchCost {
    double shared = 0; // seconds of making the tests and of the oracle, over all the tests
    double own = 0;    // over the cells that ran
    std::size_t extra_runs = 0;
};

// Adds a batch to a variant's outcome, and tells whether the variant goes on. Seconds are measured by the
// batch, and spread evenly over its tests.
bool account_batch(const Trial& trial, const Tests& tests, Verdicts given, BatchCost cost,
                   VariantOutcome& outcome);

// Keeps a Batch and its workers from one trial to the next. One for each thread.
class TrialContext {
  public:
    static constexpr std::size_t most_kept = 96; // variants; any more start a worker for each batch

    explicit TrialContext(const Workbench& bench);
    ~TrialContext();

    // An outcome for each of trial.variants, in that order. A variant's outcome does not depend on which
    // others are run. A white-box or external strategy runs one campaign for each.
    std::vector<VariantOutcome> run(const Trial& trial);

    const Workbench& bench() const;
    Batch& batch();
    Runner& runner(std::size_t variant); // on batch(); valid until the next call

  private:
    struct State;
    std::unique_ptr<State> state_;
};

// Adds a strategy that makes and runs its own tests, as a fuzzer does. Its kind has no `make`.
using ExternalCampaign =
    std::function<VariantOutcome(TrialContext& context, const Trial& trial, std::size_t variant)>;
void register_external_strategy(StrategyKind kind, ExternalCampaign campaign);

} // namespace pest
