// A clock and a source of randomness that give every subject the same readings on every test.
// repeatable.cpp puts them in the place of the C and C++ libraries' own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctime>

namespace pest::judge {

// Each test starts with the same one.
struct World {
    std::int64_t elapsed = 0; // nanoseconds: what was slept, and a little for each reading
    std::int64_t slept = 0;
    std::uint64_t draws = 0;
};
extern World world;

inline constexpr std::int64_t second = 1'000'000'000;

std::int64_t nanoseconds_of(const timespec& time);
timespec timespec_of(std::int64_t nanoseconds);

std::int64_t read_clock(clockid_t clock); // in nanoseconds
void let_time_pass(std::int64_t nanoseconds);
void fill_randomly(void* bytes, std::size_t size);

} // namespace pest::judge
