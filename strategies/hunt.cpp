// PEST's own strategy: varied fresh tests, and edits of the tests that made the program do something rare.
// docs/hunt.md explains each part.
#include "greybox/fuzzer.hpp"
#include "hunt/rarity.hpp"
#include "hunt/temper.hpp"
#include "hunt/text_edits.hpp"

#include <algorithm>

namespace pest::hunt {
namespace {

// Each share is of the tests that the one before leaves.
constexpr std::size_t first_fresh_tests = 256;
constexpr double fresh_share = 0.25;
constexpr double same_temper_share = 0.1;
constexpr double text_share = 0.6;

constexpr double tempered_share = 0.8; // of fresh tests
constexpr double aimed_share = 0.45;   // of edits
constexpr double another_text_edit = 0.2;
constexpr double another_choice_edit = 0.4;
constexpr unsigned turns_before_logging = 4;

struct Specimen {
    std::string text;
    Draws draws; // empty if the text was edited
    Temper temper;
    bool fresh = false;
};

struct KeptSpecimen : Specimen {
    unsigned turns = 0;
    std::vector<Comparison> comparisons; // worth aiming at, in order of branch
};

bool by_branch(const Comparison& one, const Comparison& other) { return one.branch < other.branch; }

// A good parent reaches many branches, as a well-formed test does, and is cheap. Length and hit counts stand
// for CPU time, which would not repeat from run to run.
double merit_of(const Specimen& specimen, const Trace& trace) {
    std::size_t cost = 500 + 4 * specimen.text.size();
    for (const Hit& hit : trace.hits)
        cost += hit.count[0] + hit.count[1];
    return static_cast<double>(1 + trace.hits.size()) / static_cast<double>(cost);
}

struct Parts {
    bool tempers, feedback, values, operands, bytes;
};

Parts parts_of(const Setup& setup) {
    const auto on = [&](std::string_view part) { return setup.integer(part, 0, 1) != 0; };
    return {on("tempers"), on("feedback"), on("values"), on("operands"),
            on("bytes") && !setup.model().exact()};
}

class Hunt : public Strategy {
  public:
    explicit Hunt(const Setup& setup) : model_(setup.model()), random_(setup.seed), parts_(parts_of(setup)) {}

    // Every other batch may be one of kept tests, run again for the operands of their comparisons.
    void next(Tests& tests, std::size_t count) override {
        const bool log = logged_.empty() && !to_log_.empty();
        logged_.clear();
        for (; log && !to_log_.empty() && logged_.size() < count; to_log_.pop_back()) {
            logged_.push_back(to_log_.back());
            tests.add(kept_[to_log_.back()].text);
        }
        if (log)
            return;
        count = greybox::batch_size(tests_made_, count);
        batch_.resize(std::max(batch_.size(), count));
        for (Specimen& specimen : std::span(batch_).first(count)) {
            make(specimen);
            tests.add(specimen.text);
        }
        tests_made_ += count;
    }

    Wanted wanted() const override {
        if (!logged_.empty())
            return {.comparisons = true};
        const bool values = parts_.feedback && parts_.values;
        return {.hits = parts_.feedback, .gaps = values, .spreads = values, .watched = watched_};
    }

    void observe(const Feedback& feedback) override {
        for (std::size_t test = 0; test < logged_.size(); ++test)
            learn_comparisons(kept_[logged_[test]], feedback.tests[test]);
        if (!logged_.empty() || !parts_.feedback)
            return;
        rarity_.size_for(feedback);
        for (std::size_t test = 0; test < feedback.tests.size(); ++test) {
            const Specimen& specimen = batch_[test];
            const Trace& trace = feedback.tests[test];
            const auto number = static_cast<std::uint32_t>(kept_.size());
            if (rarity_.note(trace, {number, merit_of(specimen, trace), specimen.fresh}, random_))
                kept_.push_back({specimen});
        }
        rarity_.weigh();
        watched_ = rarity_.choose_watched(random_);
    }

  private:
    bool chance(double share) { return random_.real() < share; }

    void make(Specimen& made) {
        made.fresh = rarity_.empty() || tests_made_ < first_fresh_tests || chance(fresh_share);
        if (made.fresh) {
            made.temper = parts_.tempers && chance(tempered_share) ? random_temper(random_) : Temper{};
            made.text = tempered_test(model_, made.temper, random_, made.draws);
            return;
        }
        const Rarity::Lead lead = rarity_.choose(random_);
        KeptSpecimen& parent = kept_[lead.specimen];
        if (++parent.turns == turns_before_logging && parts_.operands)
            to_log_.push_back(lead.specimen);
        const Specimen& donor = kept_[rarity_.choose(random_).specimen];
        const Comparison* aim = chance(aimed_share) ? choose_comparison(parent, lead.branch) : nullptr;
        made.temper = parent.temper;
        if (parent.temper.strength != 0 && chance(same_temper_share))
            made.text = tempered_test(model_, made.temper, random_, made.draws);
        else if (parts_.bytes && (parent.draws.empty() || chance(text_share)))
            edit_bytes(made, parent, donor, aim);
        else
            edit_draws(made, parent, donor, aim);
    }

    // Half of the time at the branch that made the parent rare.
    const Comparison* choose_comparison(const KeptSpecimen& parent, std::uint32_t branch) {
        const auto& all = parent.comparisons;
        const auto [first, last] = std::equal_range(all.begin(), all.end(), Comparison{branch}, by_branch);
        if (first != last && random_.one_in(2))
            return &first[random_.index(last - first)];
        return all.empty() ? nullptr : &random_.pick(all);
    }

    void edit_bytes(Specimen& made, const Specimen& parent, const Specimen& donor, const Comparison* aim) {
        constexpr int most_edits = 8;
        made.text = parent.text;
        made.draws.clear();
        if (aim != nullptr)
            equate_in_text(made.text, *aim, random_);
        const auto wants_more = [&] {
            return made.text == parent.text || (aim == nullptr && chance(another_text_edit));
        };
        for (int edits = 0; edits < most_edits && wants_more(); ++edits)
            edit_text(made.text, donor.text, dictionary_, random_);
    }

    void edit_draws(Specimen& made, const Specimen& parent, const Specimen& donor, const Comparison* aim) {
        script_ = parent.draws;
        if (aim != nullptr && aim->kind == Comparison::Kind::integer) {
            greybox::equate_operands(script_, {aim->integer(0), aim->integer(1)}, random_);
        } else {
            do
                greybox::edit_choices(script_, donor.draws, random_);
            while (chance(another_choice_edit));
        }
        made.text = replay_test(model_, script_, made.draws, &random_);
    }

    // Two of a branch's at most, or a loop's comparisons would crowd out the rest.
    void learn_comparisons(KeptSpecimen& specimen, const Trace& trace) {
        auto& all = specimen.comparisons;
        for (const Comparison& comparison : trace.comparisons) {
            dictionary_.learn(comparison);
            if (rarity_.exhausted(comparison.branch) || comparison.text(0) == comparison.text(1))
                continue;
            const auto [first, last] = std::equal_range(all.begin(), all.end(), comparison, by_branch);
            if (last - first < 2)
                all.insert(last, comparison);
            else if (random_.one_in(2))
                first[1] = comparison;
        }
    }

    const InputModel& model_;
    Random random_;
    Parts parts_;

    Rarity rarity_;
    std::span<const std::uint8_t> watched_;
    Dictionary dictionary_;
    std::vector<KeptSpecimen> kept_;
    std::vector<std::uint32_t> to_log_; // in kept_
    std::vector<std::uint32_t> logged_; // by the last batch
    std::size_t tests_made_ = 0;
    std::vector<Specimen> batch_;
    Draws script_;
};

const Register<Hunt> hunt_strategy({
    .name = "hunt",
    .summary = "PEST's own: varied fresh tests, and edits of those that did something rare",
    .parameters = {{"tempers", "1", "0 draws fresh tests uniformly"},
                   {"feedback", "1", "0 uses none: every test is fresh"},
                   {"values", "1", "0 leaves out the gaps of comparisons and the sizes of results"},
                   {"operands", "1", "0 leaves out the values that the program compared"},
                   {"bytes", "1", "0 edits only choices, so every test is one that the input model writes"}},
    .white_box = true,
});

} // namespace
} // namespace pest::hunt
