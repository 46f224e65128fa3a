// Strategies that are users' programs, in any language.
#pragma once

#include <pest/strategy.hpp>

namespace pest {

// The one parameter of both: all that follows the colon, for the shell.
inline constexpr const char* generator_words = "SHELL WORDS";

// Prints a test a line.
StrategyKind command_strategy();

// Prints a batch of tests and an empty line, reads a line of JSON that tells how they did, and so on.
StrategyKind interactive_strategy();

} // namespace pest
