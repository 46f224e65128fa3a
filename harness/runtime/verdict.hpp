#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace pest {

// `invalid` marks the cells of an invalid test, and `skipped` those left out after a first kill.
enum class Verdict : std::uint8_t { pass, invalid, skipped, wrong, crash, hang, limit, exit };

constexpr bool kills(Verdict verdict) { return verdict >= Verdict::wrong; }

constexpr std::string_view name_of(Verdict verdict) {
    constexpr std::array<std::string_view, 8> names{"pass",  "invalid", "skipped", "wrong",
                                                    "crash", "hang",    "limit",   "exit"};
    return names[static_cast<std::size_t>(verdict)];
}

// One run of a subject. Instrumented code reads these through <pest/probe.h>.
struct Cell {
    std::uint32_t test = 0; // in the batch, from 0
    std::uint32_t active = 0;
    std::uint64_t argument = 0;
};

} // namespace pest
