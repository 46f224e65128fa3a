// The tests that a student can copy out of a specification.
#pragma once

#include "corpus/module.hpp"

#include <pest/tests.hpp>

namespace pest {

// The inputs that spec.md shows with their right answers, each with that answer. They may stand in code
// spans, in the cells of a table, or in a code block with the answer beside it or after it.
Tests spec_examples(const Module& module);

} // namespace pest
