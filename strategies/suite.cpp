#include <pest/strategy.hpp>

namespace {

class FixedSuite : public pest::Strategy {
  public:
    explicit FixedSuite(const pest::Setup& setup) : suite_(setup.suite("file")) {}

    void next(pest::Tests& tests, std::size_t count) override { suite_->next(tests, count); }

  private:
    std::unique_ptr<pest::Strategy> suite_;
};

const pest::Register<FixedSuite> fixed_suite({
    .name = "suite",
    .summary = "the tests of a suite, in order",
    .parameters = {{"file", std::nullopt, "a .txt, .csv, .tsv or .jsonl file, or a folder"}},
    .fixed = true,
});

} // namespace
