#include <charconv>
#include <pest/strategy.hpp>

namespace {

class UniformTuples : public pest::Strategy {
  public:
    explicit UniformTuples(const pest::Setup& setup)
        : random_(setup.seed), width_(setup.integer("count", 1, 100'000)),
          min_(setup.integer("min", INT64_MIN, INT64_MAX)), max_(setup.integer("max", min_, INT64_MAX)) {}

    void next(pest::Tests& tests, std::size_t count) override {
        constexpr std::size_t longest_number = 20;
        line_.resize(width_ * (longest_number + 1));
        for (; count > 0; --count) {
            char* end = line_.data();
            for (std::size_t field = 0; field < width_; ++field) {
                end = std::to_chars(end, end + longest_number, random_.integer(min_, max_)).ptr;
                *end++ = ' ';
            }
            tests.add({line_.data(), end - 1});
        }
    }

  private:
    pest::Random random_;
    std::size_t width_;
    std::int64_t min_;
    std::int64_t max_;
    std::string line_;
};

const pest::Register<UniformTuples> uniform_tuples({
    .name = "tuples",
    .summary = "uniform integers separated by spaces, whatever the module",
    .parameters = {{"count", "3", "integers in a test"},
                   {"min", "0", "the least value"},
                   {"max", "99", "the greatest value"}},
});

} // namespace
