#pragma once

#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <pest/inputs.hpp>

namespace pest::testing {

// Seeded, uniform answers for an input model that is compiled into a test.
class RandomChoices : public Choices {
  public:
    explicit RandomChoices(std::uint64_t seed) : engine_(seed) {}

    std::int64_t draw(const Choice& choice) override {
        return boost::random::uniform_int_distribution<std::int64_t>(choice.low, choice.high)(engine_);
    }

  private:
    boost::random::mt19937_64 engine_;
};

} // namespace pest::testing
