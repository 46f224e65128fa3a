// How a fuzz target talks to the PEST that runs its campaign: a shared file and a socket, both inherited.
#pragma once

#include <array>
#include <cstdint>

namespace pest::judge {

inline constexpr int board_descriptor = 3;
inline constexpr int socket_descriptor = 4;

// The target sends one byte, and waits for one back before it goes on.
enum class Event : char { new_process, report, budget_spent };

struct Board {
    std::uint64_t budget = 0;
    std::uint64_t executions = 0;
    std::uint64_t invalid = 0;
    std::int32_t process = 0; // that sent the event
    std::uint32_t size = 0;   // of the reported test
    std::array<char, std::size_t{1} << 20U> test;
};

} // namespace pest::judge
