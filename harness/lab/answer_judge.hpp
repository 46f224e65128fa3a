// Where a module's verify accepts several answers, a student's need not be the oracle's. The judge is a
// subject that puts the student's answer to verify.
#pragma once

#include "execute/batch.hpp"
#include "lab/form.hpp"

namespace pest {

// Empty if the module has no verify.
std::optional<Subject> build_answer_judge(const Module& module, const Signature& signature);
Signature answer_judge_signature();

// A test for the judge, which answers true or false. Empty if `expected` is no value of the result's type.
std::optional<std::string> question_for_judge(std::string_view test, const Answer& oracle,
                                              std::string_view expected, const TestForm& form);

} // namespace pest
