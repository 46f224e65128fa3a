// What word processors and spreadsheets make of the text that people type.
#pragma once

#include <pest/tests.hpp>

namespace pest {

bool is_ascii(std::string_view text);

// For text in which typography cannot be the point, such as numbers and names: plain spaces and minus signs,
// and no curly quotes or invisible characters.
std::string without_typography(std::string_view text);

bool is_spreadsheet_error(std::string_view cell); // such as #NAME?

// The first typographic character, as in "a no-break space (U+00A0)"; empty if there is none.
std::string typography_in(std::string_view text);

// Why a suite's test fails, and then any typography in it or its answer, or a value as a spreadsheet
// rewrites one.
std::string with_retyped_text(const std::string& cause, const Tests& tests, std::size_t test);

// One sentence on such inputs among a suite's first tests, which run as they stand; empty if there are none.
std::string remark_on_inputs(const Tests& tests);

} // namespace pest
