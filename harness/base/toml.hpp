// A TOML file as plain values that remember their lines, so that every complaint can name its place.
#pragma once

#include "base/files.hpp"

#include <cstdint>
#include <vector>

namespace pest {

struct Toml {
    enum class Kind { table, array, text, integer, real, boolean, other };
    Kind kind = Kind::table;
    std::string key;         // of an array's item, the array's
    std::string place;       // FILE:LINE
    std::string scalar;      // the text, or a number in decimal
    std::vector<Toml> items; // of a table or an array, in the file's order

    // A value of another kind, or a key that is not allowed, is an Error.
    const std::vector<Toml>& table() const;
    const std::vector<Toml>& array() const;
    const std::string& text() const;
    std::vector<std::string> texts() const;
    std::int64_t integer(std::int64_t least = 0, std::int64_t most = INT64_MAX) const;
    double real() const; // finite and not negative
    bool boolean() const;
    void allow_only(const std::vector<std::string>& keys) const;
    const Toml* find(std::string_view name) const;
    const Toml& at(std::string_view name) const;
};

Toml read_toml(const fs::path& file);

std::string toml_string(std::string_view utf8);
std::string toml_strings(std::vector<std::string> texts); // an array

} // namespace pest
