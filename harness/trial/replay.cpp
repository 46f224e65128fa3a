#include "trial/replay.hpp"

#include "execute/answers.hpp"
#include "trial/fault_tracer.hpp"
#include "trial/shrink.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>

namespace pest {
namespace {

// Stands in for the module's model, to catch the choices behind one test without the strategy's help.
class ChoiceSpy final : public InputModel {
  public:
    explicit ChoiceSpy(const Workbench& bench) : bench_(bench) {}

    std::string make_test(Choices& choose) const override {
        if (model == nullptr)
            model = &bench_.model();
        std::string test =
            record_test(*model, draws_, [&](const Choice& choice) { return choose.draw(choice); });
        if (!caught && test == sought)
            caught = draws_;
        return test;
    }

    bool exact() const override { return bench_.model().exact(); }

    std::optional<std::string> sought;
    mutable std::optional<Draws> caught;
    mutable const InputModel* model = nullptr; // until the strategy uses it

  private:
    const Workbench& bench_;
    mutable Draws draws_;
};

AnsweredTest answer_test(TrialContext& context, std::size_t variant, std::string input) {
    Tests tests;
    tests.add(input);
    context.batch().load(tests);
    const Module& module = context.bench().module();
    return {std::move(input), context.batch().oracle_answer(0),
            in_variants_words(context.runner(variant).observe({}), module, module.variants[variant],
                              context.batch().signature())};
}

ReplayedKill replay_kill(TrialContext& context, Trial trial, std::optional<std::size_t> number) {
    ReplayedKill kill{trial.variants.front()};
    ChoiceSpy spy(context.bench());
    trial.model = trial.strategy.external() ? nullptr : &spy;
    trial.stop_at_kill = !number;
    trial.on_failure = [&](std::size_t, std::size_t test, Reason reason, std::string_view input) {
        if (test == number && kills(verdict_of(reason))) {
            kill.number = test;
            spy.sought = input;
        }
    };
    const VariantOutcome outcome = context.run(trial).front();
    kill.tests = outcome.tests;
    if (outcome.first_kill && outcome.first_kill == number.value_or(*outcome.first_kill)) {
        kill.number = outcome.first_kill;
        spy.sought = outcome.killing_test;
    }
    if (!kill.number)
        return kill;
    // Only now is it known which test's choices are wanted, so the set is made once more.
    if (spy.model != nullptr)
        context.run(trial);

    kill.found = answer_test(context, kill.variant, *spy.sought);
    const FirstInteresting still_kills = killing(context.batch(), context.runner(kill.variant));
    std::string minimal =
        spy.caught ? shrink_choices(*spy.model, *spy.caught, still_kills) : kill.found.input;
    // Only shrinking by choices is sure to keep a test within a domain.
    if (!spy.caught || context.bench().module().domain.empty())
        minimal = shrink_bytes(std::move(minimal), still_kills);
    kill.minimal = answer_test(context, kill.variant, std::move(minimal));
    return kill;
}

// The tracing oracle knows the trial's one variant as `traced`.
NearestMiss find_nearest_miss(TrialContext& context, Trial trial, std::optional<std::size_t> number,
                              const PruningOracle& oracle, std::size_t traced) {
    NearestMiss miss;
    FaultTracer tracer(context.batch(), oracle);
    Contact furthest = Contact::none;
    std::size_t seen = 0;
    trial.stop_at_kill = false;
    trial.on_batch = [&](const Tests& tests, std::span<const Verdict> verdicts) {
        tracer.trace(1);
        for (std::size_t test = 0; test < tests.size(); ++test) {
            ++seen;
            if (number && seen != *number)
                continue;
            const Contact contact = tracer.contact(traced, test, verdicts[test]);
            miss.counts.count(contact);
            if (contact > furthest || (contact == furthest && tests[test].size() < miss.test.input.size())) {
                furthest = contact;
                miss.number = seen;
                miss.test.input = tests[test];
            }
        }
    };
    context.run(trial);
    if (miss.number)
        miss.test = answer_test(context, trial.variants.front(), miss.test.input);
    return miss;
}

} // namespace

std::vector<ReplayedKill> replay_kills(const Workbench& bench, Trial trial, std::optional<std::size_t> number,
                                       unsigned jobs, const Progress& progress) {
    std::vector<std::size_t> variants = std::exchange(trial.variants, {});
    if (variants.empty()) {
        variants.resize(bench.module().variants.size());
        std::iota(variants.begin(), variants.end(), 0);
    }
    const std::unique_ptr<Workbench> own_bench = take_own_workbench(trial.strategy, bench);
    std::vector<ReplayedKill> kills(variants.size());
    std::vector<std::optional<TrialContext>> contexts(jobs);
    std::atomic<std::size_t> done = 0;
    const auto context = [&](unsigned job) -> TrialContext& {
        return contexts[job] ? *contexts[job] : contexts[job].emplace(own_bench ? *own_bench : bench);
    };
    const auto trial_of = [&](std::size_t at) {
        Trial own = trial;
        own.variants = {variants[at]};
        return own;
    };
    parallel_for(variants.size(), jobs, [&](std::size_t at, unsigned job) {
        kills[at] = replay_kill(context(job), trial_of(at), number);
        if (progress)
            progress(++done, variants.size());
    });
    if (own_bench || trial.strategy.external() ||
        std::ranges::all_of(kills, [](const ReplayedKill& kill) { return kill.number.has_value(); }))
        return kills;
    const PruningOracle oracle = tracing_oracle(bench, variants);
    parallel_for(variants.size(), jobs, [&](std::size_t at, unsigned job) {
        if (!kills[at].number)
            kills[at].miss = find_nearest_miss(context(job), trial_of(at), number, oracle, at);
    });
    return kills;
}

} // namespace pest
