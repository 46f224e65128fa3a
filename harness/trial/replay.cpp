#include "trial/replay.hpp"

#include "execute/answers.hpp"
#include "trial/shrink.hpp"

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
    parallel_for(variants.size(), jobs, [&](std::size_t at, unsigned job) {
        if (!contexts[job])
            contexts[job].emplace(own_bench ? *own_bench : bench);
        Trial own = trial;
        own.variants = {variants[at]};
        kills[at] = replay_kill(*contexts[job], std::move(own), number);
        if (progress)
            progress(++done, variants.size());
    });
    return kills;
}

} // namespace pest
