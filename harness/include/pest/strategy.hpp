// What a strategy includes. One file is one strategy, built in (strategies/) or a user's (--strategy
// mine.cpp):
//
//   class Mine : public pest::Strategy {
//     public:
//       explicit Mine(const pest::Setup& setup);
//       void next(pest::Tests& tests, std::size_t count) override;
//   };
//   const pest::Register<Mine> mine({.name = "mine", .summary = "..."});
#pragma once

#include <memory>
#include <pest/choices.hpp>
#include <pest/feedback.hpp>
#include <pest/tests.hpp>

namespace pest {

// One set, or one campaign against one variant. Several objects may be at work at once, each on one thread
// at a time. The same Setup, and the same feedback, must give the same tests.
class Strategy {
  public:
    virtual ~Strategy() = default;

    // Appends at most `count` tests; appending none ends the set. A black-box strategy gives the same
    // sequence whatever the counts are. A white-box one appends as few as it wants to hear about at once.
    virtual void next(Tests& tests, std::size_t count) = 0;

    // White-box only, after each call to next: what to record about those tests, and then what happened.
    virtual Wanted wanted() const { return {}; }
    virtual void observe(const Feedback& /*feedback*/) {}

    // Spent so far outside the calling thread, as by a child process.
    virtual double child_cpu_seconds() const { return 0; }
};

// What a strategy is given. It outlives the strategy.
class Setup {
  public:
    static constexpr std::size_t unlimited = SIZE_MAX;

    virtual ~Setup() = default;

    std::uint64_t seed = 0;
    std::size_t budget = unlimited; // no more tests than this will be asked for

    virtual const InputModel& model() const = 0;

    // A parameter's value, or its default. One that does not fit is reported to the user.
    virtual std::string text(std::string_view name) const = 0;
    virtual std::int64_t integer(std::string_view name, std::int64_t low, std::int64_t high) const = 0;
    virtual double real(std::string_view name, double low, double high) const = 0;

    // The tests of the suite file or folder that a parameter names.
    virtual std::unique_ptr<Strategy> suite(std::string_view name) const = 0;

    // Ends the command with this message, after the strategy's name, and exit status 2.
    [[noreturn]] virtual void refuse(const std::string& why) const = 0;
};

struct StrategyKind {
    struct Parameter {
        std::string name;
        std::optional<std::string> fallback; // the default; without one the parameter is required
        std::string summary;
    };
    std::string name;
    std::string summary;
    std::vector<Parameter> parameters;
    bool white_box = false; // gets feedback, and so a campaign of its own against each variant
    bool fixed = false;     // ignores the seed and ends by itself, so `run` takes one whole set of it
    std::unique_ptr<Strategy> (*make)(const Setup&) = nullptr;
};

void register_strategy(StrategyKind kind);

template <class Class> struct Register {
    explicit Register(StrategyKind kind) {
        kind.make = [](const Setup& setup) -> std::unique_ptr<Strategy> {
            return std::make_unique<Class>(setup);
        };
        register_strategy(std::move(kind));
    }
};

} // namespace pest
