// Checks a module's oracle against the reference.py beside it.
#pragma once

#include "testing/random_choices.hpp"
#include "testing/testing.hpp"

namespace pest::testing {

// The script reads a test a line, in hexadecimal, and ends each answer with a NUL. It is given `tests`, and
// `count` more from the input model, of which four in five must be well-formed.
inline void check_against_python(const std::string& module, std::string (*answer)(std::string_view),
                                 std::string (*model)(Choices&), int count, std::vector<std::string> tests) {
    RandomChoices choose(1);
    int well_formed = 0;
    for (int i = 0; i < count; ++i) {
        tests.push_back(model(choose));
        well_formed += answer(tests.back()).starts_with("error") ? 0 : 1;
    }
    CHECK(well_formed * 5 >= count * 4);

    std::string lines;
    for (const std::string& test : tests) {
        for (const unsigned char byte : test)
            lines.append(1, "0123456789abcdef"[byte / 16]).append(1, "0123456789abcdef"[byte % 16]);
        lines += '\n';
    }
    Launch launch;
    launch.words = {"python3", source_folder() / "modules" / module / "reference.py"};
    const Finished reference = run_program(launch, lines);
    REQUIRE_MESSAGE(reference.status == 0, reference.errors);
    std::size_t begin = 0;
    for (const std::string& test : tests) {
        const std::size_t end = reference.output.find('\0', begin);
        REQUIRE(end != std::string::npos);
        REQUIRE_MESSAGE(answer(test) == reference.output.substr(begin, end - begin), test);
        begin = end + 1;
    }
}

} // namespace pest::testing
