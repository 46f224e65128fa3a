// Swarm testing (Groce and others): each test leaves out a random half of the model's features, so that the
// rest occur densely and are not suppressed by the others. A feature is one alternative at one site.
#include <algorithm>
#include <bit>
#include <cmath>
#include <pest/strategy.hpp>

namespace {

class Swarm : public pest::Strategy, pest::Choices {
  public:
    explicit Swarm(const pest::Setup& setup)
        : model_(setup.model()), random_(setup.seed), keep_(std::lround(256 * setup.real("keep", 0.01, 1))) {}

    void next(pest::Tests& tests, std::size_t count) override {
        for (; count > 0; --count) {
            configuration_ = random_();
            asked_ = 0;
            tests.add(model_.make_test(*this));
        }
    }

  private:
    std::int64_t draw(const pest::Choice& choice) override {
        // A model may be waiting for an alternative that is left out, so a very long test gets them all back.
        constexpr std::size_t long_test = 2000;
        if (choice.ordered || ++asked_ > long_test)
            return random_.integer(choice.low, choice.high);

        // The configuration is never stored: each site's part of it comes from a seed of its own.
        pest::Random coins(configuration_ + choice.site);
        const std::uint64_t span = pest::span_of(choice);
        std::uint64_t kept = biased_bits(coins) & UINT64_MAX >> (63 - std::min<std::uint64_t>(span, 63));
        if (kept == 0) // a model needs an answer, so one alternative serves the whole test
            return coins.integer(choice.low, choice.high);

        if (span < 64) {
            for (std::size_t skipped = random_.index(std::popcount(kept)); skipped > 0; --skipped)
                kept &= kept - 1;
            return choice.low + std::countr_zero(kept);
        }
        while (true) { // alternatives 64 apart share a coin
            const std::int64_t value = random_.integer(choice.low, choice.high);
            if ((kept >> pest::span_of({choice.low, value}) % 64 & 1U) != 0)
                return value;
        }
    }

    // Each bit is set with chance keep_ / 256: a binary digit of 1 halves the chance of a 0, and vice versa.
    std::uint64_t biased_bits(pest::Random& coins) const {
        std::uint64_t bits = keep_ == 256 ? UINT64_MAX : 0;
        for (int digit = std::countr_zero(keep_); digit < 8; ++digit)
            bits = (keep_ >> digit & 1U) != 0 ? bits | coins() : bits & coins();
        return bits;
    }

    const pest::InputModel& model_;
    pest::Random random_;
    unsigned keep_;
    std::uint64_t configuration_ = 0;
    std::size_t asked_ = 0;
};

const pest::Register<Swarm> swarm({
    .name = "swarm",
    .summary = "random tests, each from a random subset of the model's alternatives",
    .parameters = {{"keep", "0.5", "the chance that an alternative is in a test's subset"}},
});

} // namespace
