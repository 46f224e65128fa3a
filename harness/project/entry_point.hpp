// Which function of a user's own files takes the tests.
#pragma once

#include "corpus/module.hpp"

namespace pest {

// The one asked for, or else a libFuzzer target, oracle or main. Its file moves to the front.
void choose_entry_point(Program& program, const std::optional<std::string>& asked);

} // namespace pest
