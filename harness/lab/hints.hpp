// Hints for a fault that nobody has written any for.
#pragma once

#include "compile/subject.hpp"

namespace pest {

// Given a small test that kills the subject: how the two answers differ on it, then a test that just misses.
// Either is left out if it cannot be said briefly. Neither quotes the test itself.
std::vector<std::string> hints_from_witness(const Module& module, const Subject& subject,
                                            const std::string& witness);

} // namespace pest
