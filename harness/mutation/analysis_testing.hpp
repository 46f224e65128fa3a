// What the tests of PIE and mutation analysis share.
#pragma once

#include "mutation/mutation.hpp"
#include "pie/pie.hpp"
#include "testing/testing.hpp"

namespace pest::testing {

inline Module function_module(const fs::path& file, std::string text, std::string function = "subject") {
    return {.name = file.stem(),
            .oracle = {.files = {{fs::absolute(file), std::move(text)}}, .function = std::move(function)}};
}

// Every pair of integers in a square.
inline Tests integer_pairs(int low, int high) {
    Tests tests;
    for (int a = low; a <= high; ++a)
        for (int b = low; b <= high; ++b)
            tests.add(fmt::format("{} {}", a, b));
    return tests;
}

// A module with its tests loaded and its metamutant built.
struct Analysed {
    Module module;
    Tests tests;
    Batch batch{module};
    Metamutant metamutant;

    Analysed(Module subject, Tests inputs, const MetamutantOptions& options = {})
        : module(std::move(subject)), tests(std::move(inputs)),
          metamutant(build_metamutant(module, module.oracle, options)) {
        batch.load(tests);
    }

    MutationResult mutate(const MutationOptions& options) {
        MutationAnalysis analysis(batch, metamutant, options);
        analysis.add();
        return analysis.result();
    }

    PieResult pie(const PieOptions& options = {}) {
        PieAnalysis analysis(batch, metamutant, options);
        analysis.add(tests);
        return analysis.result();
    }

    std::size_t location(std::string_view text) const {
        for (std::size_t index = 0; index < metamutant.locations.size(); ++index)
            if (metamutant.locations[index].text == text)
                return index;
        throw std::runtime_error(fmt::format("no location is {}", text));
    }

    // The first mutant whose file holds this text.
    std::size_t mutant(std::string_view text) const {
        for (std::size_t index = 0; index < metamutant.mutants.size(); ++index)
            if (contains(mutated_text(metamutant, metamutant.mutants[index]), text))
                return index;
        throw std::runtime_error(fmt::format("no mutant has {}", text));
    }
};

} // namespace pest::testing
