// A result that holds its own bytes, for the judges that run outside PEST.
#pragma once

#include "runtime/judge/answers.hpp"

#include <string>

namespace pest::judge {

struct SavedResult {
    __pest_result value{0, __pest_nothing};
    std::string text;
    std::string output;
    std::string effects;

    Result view() const { return {value, text, output, effects}; }

    void note(const Effect& effect) {
        store_effect(effect, [&](std::string_view part) { effects.append(part); });
    }
};

} // namespace pest::judge
