// What PEST and the programs of a user's project share. Each finds it at a fixed path in its sandbox, so it
// reaches every child process, whatever becomes of the environment and of descriptors.
#pragma once

#include "runtime/metamutant_probe/area.hpp"

namespace pest::project_area {

inline constexpr const char* area_path = "/dev/pest/area";
inline constexpr const char* tables_path = "/dev/pest/tables";

inline constexpr std::size_t page_bytes = 4096;
inline constexpr std::size_t max_mutants = std::size_t{1} << 24U;
inline constexpr std::size_t max_islands = std::size_t{1} << 24U;
inline constexpr std::size_t max_locations = std::size_t{1} << 22U;
inline constexpr std::size_t visit_slots = page_bytes;

// Unless infections are counted, a run stops watching a location that it has executed so often. Running the
// few mutants that no quicker case kills costs less than watching all.
inline constexpr std::uint32_t most_watched_executions = 50'000;

// A test program that is to serve forks finds a socket here. It answers each list of arguments with the wait
// status of a fork that ran main on them.
inline constexpr int server_descriptor = 199;
inline constexpr std::size_t max_message_bytes = 128U << 10U;

// Sparse: it costs only what is touched.
struct Area {
    // Each of these two pages is mapped over a variable of every program and library.
    alignas(page_bytes) std::int64_t steps_left;
    alignas(page_bytes) std::uint8_t visits[visit_slots]; // a function sets its slot on entry

    // The cell.
    alignas(page_bytes) area::Mode mode;
    std::uint32_t subject; // the mutant, or the location
    area::Force force;
    bool serve;            // the next program that starts is to wait at main
    bool stop_at_main;     // programs end when their initialisers have run
    bool count_infections; // by execution too

    // What came of it.
    bool out_of_steps;
    bool concurrent;                 // it used threads or processes, so its count of steps is rough
    std::uint32_t programs;          // how many started
    std::uint32_t forced_executions; // of the location, so far
    std::uint32_t unity_names_size;

    char unity_cases[max_message_bytes];     // a line for each case to run, after an empty one; "" for all
    char unity_names[8 * max_message_bytes]; // a line for each that was met while observing

    bool watched_locations[max_locations];
    std::uint64_t watched[max_mutants / 64];
    std::uint64_t infected[max_mutants / 64];
    std::uint32_t infections[max_mutants];
    std::uint32_t executions[max_locations];
    std::uint32_t unfinished[max_islands]; // evaluations that began and were never studied
};

// A *unit* is one source or header as one compile saw it. The compiled code numbers islands and locations
// within its unit; the tables join all units.
inline constexpr std::uint64_t unit_marker = 0x54494e5554534550; // so that PEST finds units in a binary

// In the compiled code, followed by a switch for each location.
struct CompiledUnit {
    std::uint64_t marker;
    std::uint64_t key;
    std::uint32_t first_island;
    std::uint32_t first_site;

    std::uint8_t* switches() { return reinterpret_cast<std::uint8_t*>(this + 1); }
};

struct Unit {
    std::uint64_t key;
    std::uint32_t first_island;
    std::uint32_t first_site;
    std::uint32_t sites;
    std::uint32_t file;
};

inline constexpr std::uint32_t no_location = 0xffffffff;

// A location in one unit.
struct Site {
    std::uint32_t location; // or no_location, if it is never switched on
    std::uint32_t deletion; // the mutant that __pest_reach carries out, if any
};

// Followed by the units in order of their keys, the sites, islands, nodes and patches, each mutant's location
// and each location's file.
struct TablesHeader {
    std::uint32_t units = 0;
    std::uint32_t sites = 0;
    std::uint32_t islands = 0;
    std::uint32_t nodes = 0;
    std::uint32_t patches = 0;
    std::uint32_t mutants = 0;
    std::uint32_t checks_containers = 0; // the build has libstdc++'s assertions
    std::uint32_t traps_undefined = 0;   // the build stops at what UndefinedBehaviorSanitizer finds
};

} // namespace pest::project_area
