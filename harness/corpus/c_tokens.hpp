// Just enough reading of C and C++ to find names, without starting a compiler.
#pragma once

#include "corpus/module.hpp"

namespace pest {

// Words, numbers, literals, header names and single marks, pointing into `source`. No comments, and nothing
// under #if 0.
std::vector<std::string_view> c_tokens(std::string_view source);

inline std::string_view unqualified(std::string_view name) { return name.substr(name.rfind(':') + 1); }
bool mentions_name(std::string_view source, std::string_view name);
bool defines_function(std::string_view source, std::string_view name);
std::string with_name_replaced(std::string_view source, std::string_view name, std::string_view replacement);

// The user's headers that a program includes, directly or not, with their stand-ins in place.
std::vector<SourceFile> included_headers(const Program& program);

// Compiler flags with each path in them, as after -I, made absolute.
std::vector<std::string> absolute_flags(std::vector<std::string> flags, const fs::path& base);

} // namespace pest
