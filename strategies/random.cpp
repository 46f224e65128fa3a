#include <pest/strategy.hpp>

namespace {

class RandomTesting : public pest::Strategy {
  public:
    explicit RandomTesting(const pest::Setup& setup) : model_(setup.model()), random_(setup.seed) {}

    void next(pest::Tests& tests, std::size_t count) override {
        for (; count > 0; --count)
            tests.add(pest::random_test(model_, random_));
    }

  private:
    const pest::InputModel& model_;
    pest::Random random_;
};

const pest::Register<RandomTesting> random_testing({
    .name = "random",
    .summary = "draws each choice of the input model uniformly",
});

} // namespace
