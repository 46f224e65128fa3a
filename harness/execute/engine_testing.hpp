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

inline std::string words_of(std::span<const Verdict> verdicts) {
    std::vector<std::string> words;
    for (const Verdict verdict : verdicts)
        words.emplace_back(name_of(verdict));
    return join(words, " ");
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
