// A module's input model: its inputs.cpp, its ranges, or else one made from the oracle's signature.
#pragma once

#include "corpus/module.hpp"

#include <memory>
#include <pest/choices.hpp>

namespace pest {

// Ranges in module.domain come before inputs.cpp. A model that throws or asks for an empty range is an Error;
// one that crashes or never ends stops PEST with a message and exit status 2.
std::unique_ptr<InputModel> load_input_model(const Module& module);

} // namespace pest
