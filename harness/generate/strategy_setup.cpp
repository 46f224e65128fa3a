#include "generate/strategy_setup.hpp"

#include "base/text.hpp"
#include "execute/user_code.hpp"
#include "generate/test_stream.hpp"
#include "suites/suite.hpp"

namespace pest {
namespace {

class StreamedSuite final : public Strategy {
  public:
    explicit StreamedSuite(SuiteReader reader) : reader_(std::move(reader)) {}
    void next(Tests& tests, std::size_t count) override { reader_.read(tests, count); }

  private:
    SuiteReader reader_;
};

// Holds a strategy to its contract, since it may be a user's.
class CheckedStrategy final : public Strategy {
  public:
    explicit CheckedStrategy(const StrategySetup& setup) : setup_(setup) {
        guarded([&] { strategy_ = setup_.spec.kind->make(setup_); });
    }

    void next(Tests& tests, std::size_t count) override {
        const std::size_t before = tests.size();
        const std::size_t bytes_before = tests.bytes();
        guarded([&] { strategy_->next(tests, count); });
        if (tests.size() < before || tests.size() - before > count)
            fail("strategy {}: next must append at most `count` tests, and remove none", setup_.spec.name);
        if (tests.bytes() - bytes_before <= max_test_bytes)
            return;
        for (std::size_t test = before; test < tests.size(); ++test)
            if (tests[test].size() > max_test_bytes)
                fail("strategy {}: made a test of {} bytes, and the limit is {} MiB", setup_.spec.name,
                     tests[test].size(), max_test_bytes >> 20U);
    }

    Wanted wanted() const override {
        Wanted wanted;
        guarded([&] { wanted = strategy_->wanted(); });
        return wanted;
    }

    void observe(const Feedback& feedback) override {
        guarded([&] { strategy_->observe(feedback); });
    }

    double child_cpu_seconds() const override { return strategy_->child_cpu_seconds(); }

  private:
    template <class Work> void guarded(Work work) const {
        if (setup_.spec.code == nullptr)
            return work();
        try {
            const UserCode::Call call(*setup_.spec.code);
            work();
        } catch (const Error&) {
            throw;
        } catch (const std::exception& thrown) {
            fail("strategy {}: threw an exception: {}", setup_.spec.name, thrown.what());
        } catch (...) {
            fail("strategy {}: threw an exception", setup_.spec.name);
        }
    }

    StrategySetup setup_;
    std::unique_ptr<Strategy> strategy_;
};

template <class Number>
Number number_parameter(const StrategySetup& setup, std::string_view name, Number low, Number high) {
    const std::optional<Number> value = parse_number<Number>(setup.text(name));
    if (value && *value >= low && *value <= high)
        return *value;
    fail("strategy {}: {} takes a {}number from {} to {}, not \"{}\"", setup.spec.name, name,
         std::is_integral_v<Number> ? "whole " : "", low, high, setup.text(name));
}

} // namespace

std::string StrategySetup::text(std::string_view name) const {
    const auto found = spec.parameters.find(name);
    if (found == spec.parameters.end())
        fail("strategy {}: reads the parameter \"{}\", which its Register does not list", spec.name, name);
    return found->second;
}

std::int64_t StrategySetup::integer(std::string_view name, std::int64_t low, std::int64_t high) const {
    return number_parameter(*this, name, low, high);
}

double StrategySetup::real(std::string_view name, double low, double high) const {
    return number_parameter(*this, name, low, high);
}

std::unique_ptr<Strategy> StrategySetup::suite(std::string_view name) const {
    return std::make_unique<StreamedSuite>(SuiteReader(
        spec.folder / text(name), bench.module().whole_program(), field_parameters(bench.signature())));
}

void StrategySetup::refuse(const std::string& why) const {
    throw Unsuitable(fmt::format("strategy {} on {}: {}", spec.name, bench.module().name, why));
}

std::unique_ptr<Strategy> start_strategy(const Workbench& bench, const StrategySpec& strategy,
                                         std::uint64_t seed_of_set, std::size_t budget,
                                         const InputModel* model) {
    StrategySetup setup(bench, strategy, model);
    setup.seed = seed_of_set;
    setup.budget = budget;
    if (strategy.external())
        setup.refuse("it keeps its tests to itself, so it works only with run, compare and replay");
    return std::make_unique<CheckedStrategy>(setup);
}

} // namespace pest
