// Which mutants look like the slips that programmers make.
#pragma once

#include "instrument/metamutant/listing.hpp"

#include <string_view>

namespace pest {

// What kind of slip it is, as a sentence for a hint. Empty for an edit that nobody would type by mistake.
// `statement` is the text of the mutant's location.
std::string slip_of(const Mutant& mutant, std::string_view statement);

// Such as ~x or -x for x, which no reader would take for a mistake. Labs never use these.
bool is_stray_sign(const Mutant& mutant);

} // namespace pest
