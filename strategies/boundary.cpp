// Boundary value analysis. A quantity's boundaries are the two ends of its range, their neighbours, and the
// change of sign. Tests alternate between the technique's two forms: one quantity at a boundary and the rest
// nominal, and the worst case, with all of them at a boundary.
#include <algorithm>
#include <numeric>
#include <pest/strategy.hpp>

namespace {

class BoundaryValues : public pest::Strategy {
  public:
    explicit BoundaryValues(const pest::Setup& setup) : model_(setup.model()), random_(setup.seed) {}

    void next(pest::Tests& tests, std::size_t count) override {
        for (; count > 0; --count)
            tests.add(made_count_++ % 2 == 0 ? single_boundary() : worst_case());
    }

  private:
    struct Edit {
        std::size_t at;
        std::int64_t value;
    };

    const std::vector<std::int64_t>& boundaries_of(const pest::Choice& choice) {
        boundaries_.assign({choice.low});
        if (choice.low == choice.high)
            return boundaries_;
        using Values = std::initializer_list<std::int64_t>;
        for (const std::int64_t value : Values{choice.high, choice.low + 1, choice.high - 1, 0, 1, -1})
            if (pest::clamped(choice, value) == value &&
                std::count(boundaries_.begin(), boundaries_.end(), value) == 0)
                boundaries_.push_back(value);
        return boundaries_;
    }

    std::string single_boundary() {
        if (edits_.empty())
            return new_nominal_test();
        const Edit edit = edits_.back();
        edits_.pop_back();
        const std::int64_t nominal = std::exchange(nominal_[edit.at].value, edit.value);
        std::string test = pest::replay_test(model_, nominal_, made_, &random_);
        nominal_[edit.at].value = nominal;
        return test;
    }

    // The first has every quantity at the middle of its range; later ones are random.
    std::string new_nominal_test() {
        const bool first = made_count_ == 1;
        std::string test = pest::record_test(model_, nominal_, [&](const pest::Choice& choice) {
            return first && choice.ordered ? std::midpoint(choice.low, choice.high) : uniform(choice);
        });
        for (std::size_t at = 0; at < nominal_.size(); ++at)
            if (nominal_[at].choice.ordered)
                for (const std::int64_t value : boundaries_of(nominal_[at].choice))
                    if (value != nominal_[at].value)
                        edits_.push_back({at, value});
        random_.shuffle(edits_);
        return test;
    }

    // Myers also probes the boundaries between inputs, so a quantity may equal or neighbour an earlier one.
    std::string worst_case() {
        return pest::record_test(model_, made_, [&](const pest::Choice& choice) {
            if (!choice.ordered)
                return uniform(choice);
            if (!made_.empty() && random_.one_in(4)) {
                const pest::Draw& earlier = random_.pick(made_);
                if (earlier.choice.ordered && earlier.value > choice.low && earlier.value < choice.high)
                    return earlier.value + random_.integer(-1, 1);
            }
            return random_.pick(boundaries_of(choice));
        });
    }

    std::int64_t uniform(const pest::Choice& choice) { return random_.integer(choice.low, choice.high); }

    const pest::InputModel& model_;
    pest::Random random_;
    std::size_t made_count_ = 0;
    pest::Draws nominal_;
    pest::Draws made_;
    std::vector<Edit> edits_;
    std::vector<std::int64_t> boundaries_;
};

const pest::Register<BoundaryValues> boundary_values({
    .name = "boundary",
    .summary = "boundary values of each quantity, one at a time and all together",
});

} // namespace
