// Swarm testing (Groce and others): each test leaves out a random half of the model's features, so that the
// rest occur densely and are not suppressed by the others. A feature is one alternative at one site.
#include <pest/strategy.hpp>

namespace {

class Swarm : public pest::Strategy, pest::Choices {
  public:
    explicit Swarm(const pest::Setup& setup)
        : model_(setup.model()), random_(setup.seed), keep_(setup.real("keep", 0.01, 1)) {}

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

        // The configuration is never stored: each feature's coin comes from a seed of its own.
        const std::uint64_t site = pest::Random(configuration_ + choice.site)();
        const auto kept = [&](std::int64_t value) {
            return pest::Random(site + static_cast<std::uint64_t>(value)).real() < keep_;
        };
        for (int attempt = 0; attempt < 32; ++attempt)
            if (const std::int64_t value = random_.integer(choice.low, choice.high); kept(value))
                return value;
        // Next to nothing was kept here, and a model needs an answer: one alternative serves the whole test.
        return pest::Random(~site).integer(choice.low, choice.high);
    }

    const pest::InputModel& model_;
    pest::Random random_;
    double keep_;
    std::uint64_t configuration_ = 0;
    std::size_t asked_ = 0;
};

const pest::Register<Swarm> swarm({
    .name = "swarm",
    .summary = "random tests, each from a random subset of the model's alternatives",
    .parameters = {{"keep", "0.5", "the chance that an alternative is in a test's subset"}},
});

} // namespace
