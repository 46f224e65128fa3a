// The state-variable transformation (Harman, section 6): one test becomes a sequence of calls, such as "1 2;
// 3 4;".
#pragma once

#include "corpus/module.hpp"
#include "corpus/signature.hpp"

#include <memory>
#include <pest/choices.hpp>

namespace pest {

inline constexpr int most_calls_in_sequence = 300;

// Why the module's function cannot be given a driver; empty if it can.
std::string why_no_call_sequence(const Module& module, const Signature& signature);

// The same code, and a driver that makes the calls and prints each result.
Program with_call_sequence(Program program, const Signature& signature);

// Chooses how many calls to make, and each from `single_calls`, which must outlive it.
std::unique_ptr<InputModel> call_sequence_model(const InputModel& single_calls);

} // namespace pest
