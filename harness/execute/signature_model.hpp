// The input model of a module that has no inputs.cpp.
#pragma once

#include "corpus/module.hpp"
#include "corpus/signature.hpp"

#include <memory>
#include <pest/choices.hpp>

namespace pest {

// A parameter with a range is uniform in it; any other is mostly small. Text is a mix of numbers, words,
// blanks and signs. Throws an Error for a range that does not fit its parameter.
std::unique_ptr<InputModel> signature_model(const Signature& signature, const std::vector<Range>& domain);

} // namespace pest
