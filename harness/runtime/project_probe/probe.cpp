// The probes in a user's test program. They must leave its threads, signals and sanitizers alone.
#include "runtime/project_probe/probe.hpp"

#include "runtime/metamutant_probe/islands.hpp"

#include <algorithm>
#include <cstdlib>
#include <fcntl.h>
#include <pthread.h>
#include <span>
#include <sys/mman.h>
#include <unistd.h>

using namespace pest::tables;
using namespace pest::project_area;
using pest::area::Mode;
using pest::project_probe::shared;

#pragma GCC visibility push(default)
extern "C" {
thread_local std::uint32_t __pest_wanted;
thread_local Bits __pest_evaluated;
thread_local Bits __pest_previous;
[[gnu::weak]] void* __asan_region_is_poisoned(void* begin, std::size_t size);
}
#pragma GCC visibility pop

namespace {

struct {
    TablesHeader counts;
    const Unit* units;
    const Site* sites;
    const Island* islands;
    const Node* nodes;
    const Patch* patches;
    const std::uint32_t* locations_of_mutants;
    const std::uint32_t* files_of_locations;
} table;

struct LoadedUnit {
    CompiledUnit* compiled;
    const Unit* unit;
};
constexpr std::size_t max_loaded_units = std::size_t{1} << 20U;
LoadedUnit loaded[max_loaded_units];
std::size_t loaded_count;

// A copy of the cell, which a stray write to the area cannot change.
Mode mode = Mode::inactive;
std::uint32_t subject;

constexpr std::size_t frame_bytes = std::size_t{256} << 20U;
thread_local Frame* thread_top;
thread_local Frame* thread_frames;
pthread_key_t frames_key;

template <class T> T add_atomically(T& counter, T amount) {
    return __atomic_fetch_add(&counter, amount, __ATOMIC_RELAXED);
}

[[gnu::noinline]] Frame* map_frames() {
    void* const memory = mmap(nullptr, frame_bytes, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        __builtin_trap();
    pthread_setspecific(frames_key, memory);
    return thread_frames = static_cast<Frame*>(memory);
}

bool is_poisoned(Type type, Bits address) {
    return __asan_region_is_poisoned != nullptr &&
           __asan_region_is_poisoned(reinterpret_cast<void*>(address), (type.bits + 7U) / 8U) != nullptr;
}

// PEST's own subjects trap on these. A user's build does what the processor does, unless it checks them.
[[gnu::noinline]] bool compute_undefined(const Node& node, const Bits* values, Bits& out) {
    const auto operand = [=](std::size_t child) { return values[child]; };
    if (node.op == Op::element)
        return table.counts.checks_containers == 0; // `out` is the address already
    if (table.counts.traps_undefined != 0)
        return false;
    if (node.op == Op::shift_left || node.op == Op::shift_right) {
        const auto within_width = [&](std::size_t child) {
            return child == node.b ? values[child] % node.type.bits : values[child];
        };
        return apply(node, nullptr, within_width, out);
    }
    if (node.op == Op::advance || node.op == Op::retreat) {
        Node unbounded = node;
        unbounded.value &= 0xffffffffU;
        return apply(unbounded, nullptr, operand, out);
    }
    if (node.op == Op::field) {
        out = node.value;
    } else if (node.op == Op::convert) {
        const double real = real_of(values[node.a]);
        const bool wide = node.type.bits == 64 || node.type == Type{Kind::unsigned_integer, 32};
        const double limit = wide ? 0x1p63 : 0x1p31;
        out = fit(node.type, static_cast<std::int64_t>(real > -limit && real < limit ? real : -limit));
    }
    return node.op == Op::field || node.op == Op::convert;
}

// Whether the original read through an address for which `near` holds. A fault cannot be caught here, since
// the program has signal handlers of its own.
template <class Near> bool original_read(const Frame& frame, Op op, Near near) {
    for (std::size_t index = 0; index < frame.island->nodes; ++index)
        if (frame.nodes[index].op == op && frame.evaluated()[index] &&
            near(frame.values[frame.nodes[index].a]))
            return true;
    return false;
}

struct TestProgram {
    static Frame*& top() { return thread_top; }
    static Frame* frames() { return thread_frames != nullptr ? thread_frames : map_frames(); }
    static Frame* frames_end() { return thread_frames + frame_bytes / sizeof(Frame); }
    static std::uint32_t& wanted() { return __pest_wanted; }
    static Bits& evaluated() { return __pest_evaluated; }
    static Bits& previous() { return __pest_previous; }

    [[gnu::always_inline]] static bool compute(const Node& node, const Bits* variables, const Bits* values,
                                               Bits& out) {
        if (node.op == Op::load && is_poisoned(node.type, values[node.a]))
            return false;
        return apply(
                   node, variables, [=](std::size_t child) { return values[child]; }, out) ||
               (node.op != Op::leaf && compute_undefined(node, values, out));
    }

    static void store(Type type, Bits address, Bits value) {
        if (is_poisoned(type, address))
            __builtin_trap();
        pest::tables::store(type, address, value);
    }

    static Bits study(Frame& frame, Bits result);

    static bool try_load(const Frame& frame, Type type, Bits address, Bits& out) {
        const auto on_that_page = [&](Bits known) {
            return known / page_bytes == address / page_bytes &&
                   known / page_bytes == (address + (type.bits - 1U) / 8U) / page_bytes;
        };
        if (!original_read(frame, Op::load, on_that_page) || is_poisoned(type, address))
            return false;
        out = load(type, address);
        return true;
    }

    static bool try_element(const Frame& frame, const Node& node, Bits container, Bits index, Bits& out) {
        return original_read(frame, Op::element, [&](Bits known) { return known == container; }) &&
               element(node, container, index, out);
    }

    static bool try_call(const Node&, Bits, Bits, Bits, Bits&) { return false; }
};

void mark_infected(std::uint32_t mutant) {
    __atomic_fetch_or(&shared->infected[mutant / 64], std::uint64_t{1} << mutant % 64, __ATOMIC_RELAXED);
    if (shared->count_infections)
        add_atomically(shared->infections[mutant], 1U);
}

void find_infections(Frame& frame, bool finished) {
    const auto open = [](std::uint32_t word) {
        return shared->watched[word] & ~(shared->count_infections ? 0 : shared->infected[word]);
    };
    for_each_infecting<TestProgram>(frame, finished, table.patches, open, mark_infected);
    add_atomically(shared->unfinished[frame.island - table.islands], ~0U);
}

[[gnu::noinline]] Bits TestProgram::study(Frame& frame, Bits result) {
    if (frame.forced)
        return changed(*frame.island, result, shared->force);
    find_infections(frame, true);
    return result;
}

[[gnu::noinline]] void stop_watching(std::uint32_t location) {
    for (const LoadedUnit& each : std::span(loaded, loaded_count))
        for (std::uint32_t site = 0;
             site < each.unit->sites && each.unit->file == table.files_of_locations[location]; ++site)
            if (table.sites[each.unit->first_site + site].location == location)
                each.compiled->switches()[site] = 0;
}

// Counts one execution of a location, and says whether it is the one to change.
bool arrive(std::uint32_t location) {
    if (mode == Mode::observe &&
        add_atomically(shared->executions[location], 1U) >= most_watched_executions &&
        !shared->count_infections)
        stop_watching(location);
    return mode == Mode::force && location == subject &&
           add_atomically(shared->forced_executions, 1U) == shared->force.execution;
}

// Leaves the frames whose leaves never returned.
void unwind_to(const Frame* frame) {
    for (; thread_top != frame && thread_top != nullptr; thread_top = thread_top->below)
        if (thread_top->watched)
            find_infections(*thread_top, false);
}

void set_switches(const LoadedUnit& each) {
    if (mode == Mode::inactive)
        return;
    const std::uint32_t wanted = mode == Mode::mutant ? table.locations_of_mutants[subject] : subject;
    if (mode != Mode::observe && table.files_of_locations[wanted] != each.unit->file)
        return;
    const Site* const sites = table.sites + each.unit->first_site;
    for (std::uint32_t site = 0; site < each.unit->sites; ++site)
        if (const std::uint32_t location = sites[site].location;
            location != no_location &&
            (mode == Mode::observe ? shared->watched_locations[location] : location == wanted))
            each.compiled->switches()[site] = key_of_cell;
}

} // namespace

namespace pest::project_probe {

void load_tables() {
    const int file = open(tables_path, O_RDONLY | O_CLOEXEC);
    const void* const bytes = mmap(nullptr, lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (bytes == MAP_FAILED)
        std::abort();
    const TablesHeader& counts = table.counts = *static_cast<const TablesHeader*>(bytes);
    const char* next = static_cast<const char*>(bytes) + sizeof counts;
    const auto take = [&]<class T>(const T*& part, std::size_t count) {
        part = reinterpret_cast<const T*>(next);
        next += count * sizeof(T);
    };
    take(table.units, counts.units);
    take(table.sites, counts.sites);
    take(table.islands, counts.islands);
    take(table.nodes, counts.nodes);
    take(table.patches, counts.patches);
    take(table.locations_of_mutants, counts.mutants);
    take(table.files_of_locations, 0);
    pthread_key_create(&frames_key, [](void* memory) {
        unwind_to(nullptr);
        thread_frames = nullptr;
        munmap(memory, frame_bytes);
    });
    map_frames();
}

// A unit that the tables lack stays switched off.
void add_units(const PestModule& module) {
    const Unit* const end = table.units + table.counts.units;
    for (CompiledUnit* const* each = module.units; each != module.units_end; ++each) {
        CompiledUnit& compiled = **each;
        const Unit* const unit = std::ranges::lower_bound(table.units, end, compiled.key, {}, &Unit::key);
        if (unit == end || unit->key != compiled.key)
            continue;
        if (loaded_count == max_loaded_units)
            std::abort();
        compiled.first_island = unit->first_island;
        compiled.first_site = unit->first_site;
        set_switches(loaded[loaded_count++] = {&compiled, unit});
    }
}

void begin_cell() {
    mode = shared->mode;
    subject = shared->subject;
    std::for_each(loaded, loaded + loaded_count, set_switches);
}

void end_cell() { unwind_to(nullptr); }

} // namespace pest::project_probe

#pragma GCC visibility push(default)
extern "C" {

Bits __pest_enter(std::uint32_t number, Bits first, Bits second, Bits third, Bits fourth, Bits fifth, ...) {
    const Island& island = table.islands[number];
    Frame& frame = push_frame<TestProgram>(island, table.nodes);
    const NamedVariables named{first, second, third, fourth, fifth};
    std::memcpy(frame.variables(), named.data(), sizeof named);
    if (has_unnamed_variables(island)) {
        std::va_list passed;
        va_start(passed, fifth);
        take_variables(frame, named, passed);
        va_end(passed);
    }
    if (mode == Mode::mutant) {
        if (is_erased_by<TestProgram>(subject, frame, table.patches))
            return __pest_evaluated;
    } else {
        frame.forced = island.main && arrive(island.location);
        frame.watched = mode == Mode::observe;
        if (frame.watched) {
            forget_evaluated(frame);
            add_atomically(shared->unfinished[number], 1U);
        }
    }
    return proceed<TestProgram>(frame, 0);
}

int __pest_put(Frame* frame, ...) {
    unwind_to(frame);
    std::va_list passed;
    va_start(passed, frame);
    resume<TestProgram>(*frame, passed);
    va_end(passed);
    return 0;
}

int __pest_reach(std::uint32_t number) {
    const Site& site = table.sites[number];
    if (mode == Mode::observe && site.deletion != no_mutant)
        mark_infected(site.deletion);
    return mode == Mode::mutant ? site.deletion == subject : arrive(site.location);
}

} // extern "C"
#pragma GCC visibility pop
