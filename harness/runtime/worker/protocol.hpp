// The memory that PEST and a worker share. A byte on the socket says that a request or its result is there.
#pragma once

#include "runtime/verdict.hpp"

#include <bit>
#include <cmath>
#include <cstddef>
#include <pest/entry.h>
#include <pest/probe.h>

namespace pest::worker {

inline constexpr int socket_descriptor = 3;
inline constexpr int batch_descriptor = 4;
inline constexpr int exchange_descriptor = 5;

inline constexpr std::size_t page_bytes = 4096;
inline constexpr std::size_t gibibyte = std::size_t{1} << 30U;

// The scratch folder lies within this many otherwise empty ones, so that ../name finds nothing of the user's.
inline constexpr std::size_t scratch_depth = 4;

// A cell's entry among the verdicts until it has one: for the in-place worker, then for the forking one.
inline constexpr auto pending = Verdict{0xfe};
inline constexpr auto deferred = Verdict{0xff};
// A hang that the clock would have given, which PEST has yet to flag.
inline constexpr auto blocked = Verdict{0xfd};

// The bits of a __pest_hung that is the clock's.
inline constexpr std::uint64_t by_clock = 1;

// What a subject did on one test.
struct Outcome {
    std::uint64_t bits = 0; // as in __pest_result
    std::uint64_t steps = 0;
    std::uint64_t bytes_at = 0; // the returned text, a NUL, then the output
    std::uint32_t output_size = 0;
    std::uint8_t ending = __pest_refused;
    bool valid = false;

    std::size_t text_size() const { return ending == __pest_text ? bits : 0; }
};

struct TestRecord {
    Outcome oracle;
    std::uint32_t input_at = 0; // if the module has a verify, a Sized with the test as written follows
    std::uint32_t input_size = 0;
};

// A whole program's input is: counts of arguments and files, each argument, standard input, each file's
// name and bytes. A count is four bytes; each of the rest is a Sized: a count, the bytes, a NUL.
inline std::uint32_t take_count(const char*& at) {
    std::uint32_t count = 0;
    __builtin_memcpy(&count, at, sizeof count);
    at += sizeof count;
    return count;
}

inline std::string_view take_sized(const char*& at) {
    const std::uint32_t size = take_count(at);
    at += size + 1;
    return {at - size - 1, size};
}

// Workers can only read it. Both files are sparse, and cost only what is touched.
struct BatchFile {
    TestRecord tests[std::size_t{1} << 20U];
    char inputs[4 * gibibyte];
    char replies[4 * gibibyte];
};

struct Settings {
    bool forking = false;
    bool sanitized = false;
    bool whole_program = false;
    bool sized_input = false; // the subject is given a length, and may not count on a NUL
    bool initialise_per_cell = false;
    std::uint64_t heap_bytes = 0;
    std::uint64_t output_bytes = 0;
    std::uint64_t oracle_steps = 0; // also the budget of initialisers and of verify
    double seconds = 0;
    double absolute_tolerance = 0;
    double relative_tolerance = 0;
};

struct Request {
    std::uint32_t count = 0;
    std::uint32_t first_test = 0;
    bool listed = false;    // the cells are in ExchangeFile::cells, and not consecutive tests
    bool as_oracle = false; // runs every test that fits the signature, and compares with nothing
    bool keep_outcomes = false;
    bool stop_at_first_kill = false;
    std::uint64_t least_steps = 0;
    std::uint64_t step_factor = 0;

    std::uint64_t budget(const Outcome& oracle) const {
        std::uint64_t steps = 0;
        if (__builtin_mul_overflow(step_factor, oracle.steps, &steps) || steps > INT64_MAX)
            return INT64_MAX;
        return steps > least_steps ? steps : least_steps;
    }
};

// The page that the subject's own code reads and writes.
struct alignas(page_bytes) LivePage {
    char unused[__PEST_STEPS_ADDRESS % page_bytes];
    std::int64_t steps_left;
    __pest_cell_state cell;
};
static_assert(offsetof(LivePage, cell) == __PEST_CELL_ADDRESS % page_bytes);

enum class Phase : std::uint32_t { starting, initialising, testing, verifying };

struct ExchangeFile {
    LivePage live;
    Settings settings;
    Request request;
    Phase phase;
    std::uint64_t replies_size;
    std::uint64_t forked_cells;
    double forked_cpu_seconds;
    bool any_deferred;
    bool any_blocked;
    char failure[256]; // why the worker itself gave up
    Verdict verdicts[std::size_t{1} << 22U];
    Cell cells[std::size_t{1} << 22U];
    Outcome outcomes[std::size_t{1} << 20U];
    char replies[4 * gibibyte];
    alignas(page_bytes) unsigned char probe_area[__PEST_PROBE_AREA_BYTES];
};

inline bool answered(std::uint8_t ending, bool whole_program) {
    return ending <= __pest_null || (ending == __pest_exited && whole_program);
}

inline Verdict failure_of(std::uint8_t ending) {
    switch (ending) {
    case __pest_refused:
        return Verdict::wrong;
    case __pest_exited:
        return Verdict::exit;
    case __pest_hung:
        return Verdict::hang;
    case __pest_limited:
        return Verdict::limit;
    default:
        return Verdict::crash;
    }
}

inline bool is_number(std::uint8_t ending) { return ending >= __pest_natural && ending <= __pest_real; }

// Exact for every 64-bit integer and every double.
inline long double number_of(std::uint64_t bits, std::uint8_t ending) {
    if (ending == __pest_real)
        return std::bit_cast<double>(bits);
    return ending == __pest_negative ? static_cast<long double>(static_cast<std::int64_t>(bits)) : bits;
}

inline bool numbers_agree(long double oracle, long double other, double absolute, double relative) {
    return oracle == other || (std::isnan(oracle) && std::isnan(other)) ||
           (std::isfinite(oracle) && std::abs(oracle - other) <= absolute + relative * std::abs(oracle));
}

} // namespace pest::worker
