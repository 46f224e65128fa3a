// A strategy for any module: random tests in which a quantity often repeats the one before it.
//
//   pest run triangle --strategy mine.cpp:repeat=0.5
#include <pest/strategy.hpp>

class Echo : public pest::Strategy {
  public:
    explicit Echo(const pest::Setup& setup)
        : model_(setup.model()), random_(setup.seed), repeat_(setup.real("repeat", 0, 1)) {}

    void next(pest::Tests& tests, std::size_t count) override {
        for (; count > 0; --count) {
            std::optional<std::int64_t> last;
            tests.add(pest::record_test(model_, draws_, [&](const pest::Choice& choice) {
                if (!choice.ordered)
                    return random_.integer(choice.low, choice.high);
                if (!last || random_.real() >= repeat_)
                    last = random_.integer(choice.low, choice.high);
                return pest::clamped(choice, *last);
            }));
        }
    }

  private:
    const pest::InputModel& model_;
    pest::Random random_;
    double repeat_;
    pest::Draws draws_;
};

const pest::Register<Echo> echo({
    .name = "echo",
    .summary = "random tests in which quantities repeat",
    .parameters = {{"repeat", "0.3", "the chance that a quantity equals the one before"}},
});
