#include "runtime/judge/repeatable.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <sys/time.h>
#include <sys/types.h>

namespace pest::judge {

World world;

namespace {

constexpr std::int64_t first_day = 1'700'000'000 * second; // 14 November 2023
constexpr std::int64_t first_uptime = 1000 * second;
constexpr std::int64_t microsecond = 1000;
constexpr std::int64_t longest_wait = 1'000'000'000; // seconds; any more could overflow

} // namespace

std::int64_t nanoseconds_of(const timespec& time) {
    return std::min<std::int64_t>(time.tv_sec, 4 * longest_wait) * second + time.tv_nsec;
}

timespec timespec_of(std::int64_t nanoseconds) { return {nanoseconds / second, nanoseconds % second}; }

// Each reading takes a microsecond, so that a loop that waits for the clock ends.
std::int64_t read_clock(clockid_t clock) {
    const std::int64_t elapsed = std::atomic_ref(world.elapsed) += microsecond;
    if (clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID || clock < 0)
        return elapsed - world.slept;
    return elapsed + (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE ? first_day : first_uptime);
}

void let_time_pass(std::int64_t nanoseconds) {
    nanoseconds = std::clamp<std::int64_t>(nanoseconds, 0, longest_wait * second);
    std::atomic_ref(world.elapsed) += nanoseconds;
    std::atomic_ref(world.slept) += nanoseconds;
}

// SplitMix64.
void fill_randomly(void* bytes, std::size_t size) {
    for (std::size_t at = 0; at < size; at += sizeof(std::uint64_t)) {
        std::uint64_t word = ++std::atomic_ref(world.draws) * 0x9e3779b97f4a7c15U;
        word = (word ^ word >> 30U) * 0xbf58476d1ce4e5b9U;
        word = (word ^ word >> 27U) * 0x94d049bb133111ebU;
        word ^= word >> 31U;
        std::memcpy(static_cast<char*>(bytes) + at, &word, std::min(sizeof word, size - at));
    }
}

} // namespace pest::judge

using namespace pest::judge;

#pragma GCC visibility push(default)
extern "C" {

int clock_gettime(clockid_t clock, timespec* time) noexcept {
    *time = timespec_of(read_clock(clock));
    return 0;
}

int gettimeofday(timeval* time, void*) noexcept {
    const timespec now = timespec_of(read_clock(CLOCK_REALTIME));
    *time = {now.tv_sec, now.tv_nsec / microsecond};
    return 0;
}

time_t time(time_t* copy) noexcept {
    const time_t now = read_clock(CLOCK_REALTIME) / second;
    return copy != nullptr ? *copy = now : now;
}

clock_t clock() noexcept { return read_clock(CLOCK_PROCESS_CPUTIME_ID) / (second / CLOCKS_PER_SEC); }

ssize_t getrandom(void* bytes, std::size_t size, unsigned) {
    fill_randomly(bytes, size);
    return static_cast<ssize_t>(size);
}

// libstdc++'s std::random_device would ask the processor.
unsigned pest_random_device_draw() asm("_ZNSt13random_device9_M_getvalEv");
unsigned pest_random_device_draw() {
    unsigned value = 0;
    fill_randomly(&value, sizeof value);
    return value;
}
}
#pragma GCC visibility pop
