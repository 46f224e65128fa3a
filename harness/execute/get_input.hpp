#pragma once

#include "corpus/signature.hpp"

#include <string_view>

namespace pest {

// Appends a test to `staged` in the form that the worker hands to the subject (see worker/protocol.hpp).
// Returns why the test does not fit the signature, or nothing.
std::string stage_input(std::string_view test, const Signature& signature, std::string& staged);

void append_sized(std::string_view bytes, std::string& staged);

} // namespace pest
