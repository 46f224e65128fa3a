// Mutation-guided fuzzing, as in Mu2 (Vikram and others, 2023): a test is kept if it adds coverage or kills a
// live mutant of the program under test. It also aims at the mutants that are left, in the two steps that
// follow reaching them: tests that narrow a comparison's gap lead to infection, and edits of a test that
// infects a mutant lead to propagation.
#include "greybox/fuzzer.hpp"

#include <bit>
#include <map>

namespace {

class MutationGuided : public pest::greybox::Fuzzer {
  public:
    explicit MutationGuided(const pest::Setup& setup) : Fuzzer(setup), share_(setup.real("share", 0, 1)) {}

    void next(pest::Tests& tests, std::size_t count) override {
        const std::size_t before = tests.size();
        Fuzzer::next(tests, count);
        tests_ += static_cast<double>(tests.size() - before);
    }

    // Equivalent mutants never die, so without a limit their runs would take the whole budget.
    pest::Wanted wanted() const override {
        pest::Wanted wanted = Fuzzer::wanted();
        wanted.gaps = !logging();
        wanted.mutants = !logging() && mutant_runs_ <= share_ * (tests_ + mutant_runs_);
        return wanted;
    }

    void observe(const pest::Feedback& feedback) override {
        Fuzzer::observe(feedback);
        mutant_runs_ += static_cast<double>(feedback.mutant_runs);
        nearest_.resize(feedback.branches.size());
        for (std::size_t test = 0; test < feedback.tests.size(); ++test)
            keep_if_nearer(test, feedback.tests[test]);
        for (const pest::MutantEvent& event : feedback.mutant_events) {
            if (event.killed) {
                infecting_.erase(event.mutant);
                killing_.push_back(keep(event.test));
            } else {
                infecting_[event.mutant] = keep(event.test);
            }
        }
        closing_.clear();
        for (const Nearest& nearest : nearest_)
            if (nearest.digits != 0 && nearest.digits != 64)
                closing_.push_back(nearest.seed);
        aims_.clear();
        for (const auto& [mutant, seed] : infecting_)
            aims_.push_back(seed);
    }

  private:
    std::size_t choose_seed() override {
        const std::size_t kind = random_.index(4);
        if (kind == 0 && !aims_.empty())
            return random_.pick(aims_);
        if (kind == 1 && !killing_.empty())
            return random_.pick(killing_);
        if (kind == 2 && !closing_.empty())
            return random_.pick(closing_);
        return Fuzzer::choose_seed();
    }

    // Equal operands are what tells < from <=.
    void keep_if_nearer(std::size_t test, const pest::Trace& trace) {
        for (const pest::Gap& gap : trace.gaps) {
            const int above_zero = std::countr_zero(gap.sizes >> pest::zero_size);
            const int below_zero = std::countl_zero(gap.sizes << (63 - pest::zero_size));
            const int digits = std::min(above_zero, below_zero);
            if (Nearest& nearest = nearest_[gap.branch]; digits < nearest.digits)
                nearest = {digits, keep(test)};
        }
    }

    struct Nearest {
        int digits = 64; // of the narrowest gap so far
        std::size_t seed = 0;
    };

    double share_;
    double tests_ = 0;
    double mutant_runs_ = 0;
    std::vector<Nearest> nearest_;                   // by branch
    std::vector<std::size_t> closing_;               // the seeds of gaps that are not yet closed
    std::map<std::uint32_t, std::size_t> infecting_; // a seed for each infected mutant that still lives
    std::vector<std::size_t> aims_;                  // those seeds
    std::vector<std::size_t> killing_;
};

std::vector<pest::StrategyKind::Parameter> mutation_parameters() {
    auto parameters = pest::greybox::fuzzer_parameters();
    parameters.push_back({"share", "0.5", "mutants rest while their runs exceed this share of all runs"});
    return parameters;
}

const pest::Register<MutationGuided> mutation_guided({
    .name = "mutation",
    .summary = "aims at the live mutants of the program under test",
    .parameters = mutation_parameters(),
    .white_box = true,
});

} // namespace
