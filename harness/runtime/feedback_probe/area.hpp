// How the feedback probe lays out Runner::probe_area(). The tracer empties it before each call.
#pragma once

#include <pest/feedback.hpp>
#include <pest/probe.h>

namespace pest::feedback {

// Places in the area's lists.
struct Position {
    std::uint32_t hit = 0; // and miss
    std::uint32_t gap = 0;
    std::uint32_t spread = 0;
    std::uint32_t comparison = 0;
};

struct CellRecord {
    Position begin;
    Position end;
    std::uint64_t decisions = 0;
};

// The running cell's notes on one branch, valid if `stamp` is the cell's.
struct BranchNotes {
    double miss = 0;
    std::uint64_t stamp = 0;
    std::uint32_t comparisons = 0;
    std::uint32_t gap = 0; // its place in Area::gaps
};

// A cell that finds a list full leaves its part of it empty.
struct Area {
    static constexpr std::size_t max_cells = std::size_t{1} << 20U;
    static constexpr std::size_t max_branches = std::size_t{1} << 20U; // with operations

    Position used;
    std::uint64_t stamp = 0;
    std::array<std::uint8_t, max_branches> watched; // as Wanted::watched
    std::array<CellRecord, max_cells> cells;
    std::array<BranchNotes, max_branches> notes;
    std::array<Hit, std::size_t{1} << 24U> hits;
    std::array<double, std::size_t{1} << 24U> misses;
    std::array<Gap, std::size_t{1} << 22U> gaps;
    std::array<Spread, std::size_t{1} << 22U> spreads;
    std::array<Comparison, std::size_t{1} << 22U> comparisons;
};
static_assert(sizeof(Area) <= __PEST_PROBE_AREA_BYTES);

} // namespace pest::feedback
