// How to list and choose the cases of a test program.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pest {

// Unity's cases are listed and chosen by PEST's run time, and not by arguments.
enum class Framework { none, google_test, doctest, catch2_v2, catch2_v3, unity };

Framework framework_of(std::string_view program_bytes);

// Whether a test's own arguments already choose among its cases, as those of discovered tests do.
bool chooses_cases(Framework framework, const std::vector<std::string>& arguments);

std::vector<std::string> listing_arguments(Framework framework);
std::vector<std::string> listed_cases(Framework framework, std::string_view output); // each once
std::vector<std::string> choosing_arguments(Framework framework, const std::vector<std::string_view>& cases);

} // namespace pest
