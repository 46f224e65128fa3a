// For the engine's own tests: subjects written in place, and their verdicts as words.
#pragma once

#include "base/text.hpp"
#include "execute/runner.hpp"
#include "testing/testing.hpp"

namespace pest::testing {

inline Program program_of(const std::string& name, const std::string& text,
                          const std::string& function = "f") {
    return {.files = {{name, text}}, .function = function};
}

inline Module module_of(const std::string& name, const std::string& text, const std::string& function = "f") {
    return {.name = "sample", .oracle = program_of(name, text, function)};
}

inline Tests tests_of(const std::vector<std::string>& inputs) {
    Tests tests;
    for (const std::string& input : inputs)
        tests.add(input);
    return tests;
}

namespace reasons {
using enum Reason;
}
using pest::words_of;

inline std::string words_of(std::span<const Verdict> verdicts) {
    std::vector<std::string> words;
    for (const Verdict verdict : verdicts)
        words.emplace_back(name_of(verdict));
    return join(words, " ");
}

// A test for each number below `count`.
inline std::vector<std::string> numbers_below(std::size_t count) {
    std::vector<std::string> inputs(count);
    for (std::size_t number = 0; number < count; ++number)
        inputs[number] = std::to_string(number);
    return inputs;
}

// Test N is the number N, and gives `variant` the reason `expected[N]`: in place, again after every other
// test, and in processes.
inline void check_reasons(const Module& module, const std::string& variant,
                          const std::vector<Reason>& expected) {
    Program program = module.oracle;
    program.files.front().text = variant;
    for (const Isolation isolation : {Isolation::automatic, Isolation::process}) {
        Batch batch(module, isolation);
        batch.load(tests_of(numbers_below(expected.size())));
        Runner runner(batch, build_subject(module, program));
        for (int round = 0; round < (isolation == Isolation::automatic ? 2 : 1); ++round) {
            const std::span<const Verdict> verdicts = runner.run();
            for (std::size_t test = 0; test < expected.size(); ++test) {
                INFO("test ", test, std::string(isolation == Isolation::process ? " in a process " : " "),
                     batch.why_invalid(test));
                CHECK(name_of(verdicts[test]) == name_of(verdict_of(expected[test])));
                if (has_reason(verdicts[test]))
                    CHECK(words_of(runner.reasons()[test]) == words_of(expected[test]));
            }
        }
    }
}

// The verdicts of `variant`, in the oracle's language, which must be the same in place and in processes.
inline std::string verdicts_of(const Module& module, const std::string& variant,
                               const std::vector<std::string>& inputs) {
    Program program = module.oracle;
    program.files.front().text = variant;
    const auto run = [&](Isolation isolation) {
        Batch batch(module, isolation);
        batch.load(tests_of(inputs));
        Runner runner(batch, build_subject(module, program));
        return words_of(runner.run());
    };
    std::string in_place = run(Isolation::automatic);
    CHECK(in_place == run(Isolation::process));
    return in_place;
}

} // namespace pest::testing
