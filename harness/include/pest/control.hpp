// What a module's control.cpp includes. It defines any of these, at global scope:
//
//   std::optional<std::tuple<A, B>> get_input(std::string_view test);   the arguments; empty if invalid
//   bool verify(std::string_view test, const pest::Reply& oracle, const pest::Reply& subject);
//   bool verify(std::string_view test, const pest::Reply& subject);     judges from the input alone
//   std::string describe(const Result& result);       for a C++ oracle that returns any other type
//
// For a C++ oracle the file is compiled after the subject's source, so it can name the oracle's types.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>

namespace pest {

// What one subject answered.
struct Reply {
    std::int64_t integer = 0; // a returned integer, bool or enumerator, or a program's exit status
    double real = 0;          // a returned number of any type
    std::string_view text;    // a returned string, followed by a NUL
    std::string_view output;  // standard output
};

} // namespace pest
