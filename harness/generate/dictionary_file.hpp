// Dictionaries as AFL++ and libFuzzer read them: a line for each word, such as keyword="while".
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pest {

// A malformed line is an Error that names `file_name` and the line.
std::vector<std::string> parse_dictionary(std::string_view bytes, const std::string& file_name);

std::string format_dictionary(const std::vector<std::string>& words);

} // namespace pest
