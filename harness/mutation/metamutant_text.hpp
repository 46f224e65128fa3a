// Writes the source of a metamutant.
#pragma once

#include "mutation/metamutant.hpp"

namespace pest {

// The program with the hooks of every location that is not skipped, and the tables.
Program instrumented_program(const Metamutant& metamutant);

// The program with `text` in place of one of Metamutant::sources.
Program with_source(Program program, const SourceFile& source, std::string text);

} // namespace pest
