// What code outside PEST must know of a module. PEST writes a rules.cpp for each, which defines pest_rules.
#pragma once

#include "runtime/judge/arguments.hpp"

#include <cstring>

namespace pest::judge {

// The user's range for a parameter, inclusive.
struct Bounds {
    std::size_t parameter = 0;
    long double low = 0;
    long double high = 0;
};

struct Rules {
    Signature signature;
    std::vector<Bounds> domain;
    Tolerance tolerance;
    double seconds = 0;  // for the oracle
    double slowdown = 0; // a variant may take this many times as long
    std::size_t longest_test = 0;
    std::size_t heap_bytes = 0;
    std::size_t output_bytes = 0;
    bool leaks_kill = false;
};

// `packed` is from append_arguments.
inline bool within_domain(std::string_view packed, const Rules& rules) {
    return std::all_of(rules.domain.begin(), rules.domain.end(), [&](const Bounds& bounds) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, packed.data() + bounds.parameter * sizeof bits, sizeof bits);
        const ValueType::Kind kind = rules.signature.parameters[bounds.parameter].type.kind;
        long double value = bits;
        if (kind == ValueType::Kind::floating)
            value = std::bit_cast<double>(bits);
        else if (kind == ValueType::Kind::signed_integer)
            value = static_cast<long double>(static_cast<std::int64_t>(bits));
        return value >= bounds.low && value <= bounds.high;
    });
}

} // namespace pest::judge

extern "C" [[gnu::visibility("default")]] const pest::judge::Rules* pest_rules();
