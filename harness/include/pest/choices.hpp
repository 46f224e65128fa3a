// Tests as sequences of choices: drawing them at random, recording them, and replaying them with edits.
#pragma once

#include <pest/inputs.hpp>
#include <pest/random.hpp>
#include <vector>

namespace pest {

// A module's input model. Any number of threads may use it at once.
class InputModel {
  public:
    virtual ~InputModel() = default;
    virtual std::string make_test(Choices& choose) const = 0;
    // Whether its tests are the only ones that the user allows, as with ranges.
    virtual bool exact() const { return false; }
};

// A question that a model asked, and its answer.
struct Draw {
    Choice choice;
    std::int64_t value = 0;
};
using Draws = std::vector<Draw>;

// How many values a choice has, less one, so that the widest range fits.
inline std::uint64_t span_of(const Choice& choice) {
    return static_cast<std::uint64_t>(choice.high) - static_cast<std::uint64_t>(choice.low);
}

inline std::int64_t clamped(const Choice& choice, std::int64_t value) {
    return value < choice.low ? choice.low : value > choice.high ? choice.high : value;
}

// A choice's values in order of simplicity: the nearest to zero has rank 0, then one above, one below, ...
std::int64_t value_at_rank(const Choice& choice, std::uint64_t rank);
std::uint64_t rank_of(const Choice& choice, std::int64_t value);

// Answers each question with answer(choice), and leaves the questions and answers in `made`.
template <class Answer> std::string record_test(const InputModel& model, Draws& made, Answer answer) {
    struct Recorder final : Choices {
        Draws& made;
        Answer& answer;
        Recorder(Draws& made, Answer& answer) : made(made), answer(answer) {}
        std::int64_t draw(const Choice& choice) override {
            const std::int64_t value = answer(choice);
            made.push_back({choice, value});
            return value;
        }
    } recorder(made, answer);
    made.clear();
    return model.make_test(recorder);
}

// Every answer uniform.
std::string random_test(const InputModel& model, Random& random);
std::string random_test(const InputModel& model, Random& random, Draws& made);

// Answers from `script`, which may have been edited in any way, and must not be `made`. A question takes the
// next of the script's draws that has its site, if one is near, so that an edit which adds or removes
// questions leaves the rest of the test as it was; values are clamped to fit. Any other question gets a
// uniform answer, or the simplest if `fill` is null.
std::string replay_test(const InputModel& model, const Draws& script, Draws& made, Random* fill = nullptr);

} // namespace pest
