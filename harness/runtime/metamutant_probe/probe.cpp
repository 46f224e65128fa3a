// The probes, which are linked into every metamutant. Their variables are restored before each cell.
#include "runtime/metamutant_probe/area.hpp"
#include "runtime/metamutant_probe/distinct.hpp"
#include "runtime/metamutant_probe/infection.hpp"

#include <cstdarg>
#include <cstring>
#include <pest/probe.h>

using namespace pest;
using namespace pest::tables;
using area::Mode;

#pragma GCC visibility push(hidden)
extern "C" {
extern const Header __pest_tables;
std::uint8_t __pest_key;
extern std::uint8_t __pest_switches[];
std::uint32_t __pest_wanted; // the leaf that the innermost island waits for
Bits __pest_evaluated;
Bits __pest_previous; // what an assignment replaced
}

namespace {

constexpr std::uint32_t no_leaf = 0xffffffff;

struct {
    Mode mode;
    std::uint32_t subject; // the mutant, or the location
    std::uint32_t executions;
    Frame* top;
    unsigned char* record;
} cell;

template <class T> T* in_area(std::size_t offset) { return reinterpret_cast<T*>(__PEST_PROBE_AREA + offset); }
area::Control& control() { return *in_area<area::Control>(0); }
area::Force force() { return std::bit_cast<area::Force>(__pest_cell.argument); }

const Island* islands() { return reinterpret_cast<const Island*>(&__pest_tables + 1); }
const Node* all_nodes() { return reinterpret_cast<const Node*>(islands() + __pest_tables.islands); }
const Patch* patches() { return reinterpret_cast<const Patch*>(all_nodes() + __pest_tables.nodes); }
const std::uint32_t* deletions() {
    return reinterpret_cast<const std::uint32_t*>(patches() + __pest_tables.patches);
}
const std::uint32_t* locations_of_mutants() { return deletions() + __pest_tables.locations; }

std::uint32_t* counters(std::uint32_t offset) {
    return reinterpret_cast<std::uint32_t*>(cell.record + offset);
}

void mark_infected(std::uint32_t mutant) {
    reinterpret_cast<std::uint64_t*>(cell.record)[mutant / 64] |= std::uint64_t{1} << mutant % 64;
    if (control().infections_offset != 0)
        ++counters(control().infections_offset)[mutant];
}

void find_infections(Frame& frame, bool finished) {
    const Island& island = *frame.island;
    const std::uint32_t end = island.first_mutant + island.mutants;
    const Patch* own = patches() + island.first_patch;
    Speculation speculation(frame, finished);
    for (std::uint32_t word = island.first_mutant / 64; word * 64 < end; ++word) {
        std::uint64_t open = in_area<std::uint64_t>(area::watched_mutants)[word];
        if (control().infections_offset == 0)
            open &= ~reinterpret_cast<std::uint64_t*>(cell.record)[word];
        if (word == island.first_mutant / 64)
            open &= ~std::uint64_t{0} << island.first_mutant % 64;
        for (; open != 0; open &= open - 1) {
            const std::uint32_t mutant = word * 64 + std::countr_zero(open);
            if (mutant >= end)
                break;
            if (speculation.infects(own[mutant - island.first_mutant]))
                mark_infected(mutant);
        }
    }
}

void count_values(Frame& frame, Bits result) {
    const Island& island = *frame.island;
    if (!island.main) {
        if (frame.below && frame.below->island->location == island.location)
            frame.below->inner_inputs = mix_bits(frame.below->inner_inputs ^ result);
        return;
    }
    Bits inputs = frame.inner_inputs;
    for (std::size_t i = 0; i < island.nodes; ++i)
        if (frame.nodes[i].input && frame.evaluated()[i])
            inputs = mix_bits(mix_bits(inputs + i) ^ frame.values[i]);
    const std::size_t slots = control().set_slots;
    const std::size_t bytes = DistinctHashes::bytes(slots);
    const std::size_t first = area::sets + 2 * bytes * island.location;
    in_area<DistinctHashes>(first)->insert(mix_bits(result), slots, in_area<Bits>(area::scratch));
    in_area<DistinctHashes>(first + bytes)->insert(mix_bits(inputs), slots, in_area<Bits>(area::scratch));
}

// Other values lie at every distance from the true one, and no two changes give the same.
Bits changed(const Island& island, Bits value) {
    if (island.negated)
        return value == 0;
    const Type type = island.result;
    const area::Force how = force();
    const Bits draw = mix_bits(mix_bits(how.seed) + how.change);
    const unsigned reach = type.kind == Kind::floating ? 24 : type.kind == Kind::pointer ? 12 : type.bits;
    const Bits distance = mix_bits(draw) >> (63 - draw % reach) | 1U;
    Bits step = how.change == 0 ? 1 : how.change == 1 ? -1 : (distance & ~Bits{31}) | how.change;
    if (how.change > 1 && draw >> 63U != 0)
        step -= ((distance & ~Bits{31}) << 1U) + 32;
    if (type.kind != Kind::floating) {
        const Bits other = fit(type, value + step * (type.kind == Kind::pointer ? island.stride : 1));
        return other == value ? fit(type, value + 1) : other;
    }
    const double real = real_of(value);
    const double scale = how.change > 1 && __builtin_fabs(real) > 1 ? __builtin_fabs(real) : 1;
    const double move = static_cast<double>(signed_of(step)) * (how.change > 1 ? scale / 4096 : 1);
    return bits_of(type, __builtin_isfinite(real) ? real + move : move);
}

area::Sample& take_sample(Frame& frame, Bits result) {
    auto& count = *reinterpret_cast<std::uint64_t*>(cell.record);
    const std::uint64_t last = control().samples_per_cell - 1;
    auto& sample = reinterpret_cast<area::Sample*>(cell.record + sizeof count)[count < last ? count : last];
    ++count;
    sample.type = frame.island->result;
    sample.result = result;
    for (std::size_t i = 0; i < frame.island->sampled; ++i)
        sample.variables[i] = frame.variables()[i];
    return sample;
}

// All that a mode other than `mutant` does with an island's result.
[[gnu::noinline]] Bits study(Frame& frame, Bits result) {
    if (cell.mode == Mode::observe) {
        find_infections(frame, true);
        if (frame.island->assigns && control().set_slots != 0)
            count_values(frame, result);
    } else if (cell.mode == Mode::sample) {
        take_sample(frame, result);
    } else {
        __pest_key = key_of_none; // the rest of the test can run at full speed
        const Bits other = changed(*frame.island, result);
        if (control().sample_bytes != 0)
            take_sample(frame, result).forced = other;
        return other;
    }
    return result;
}

// Counts one execution of a location, and says whether it is the one to change.
bool arrive(std::uint32_t location) {
    if (cell.mode == Mode::observe)
        ++counters(control().executions_offset)[location];
    return cell.mode == Mode::force && location == cell.subject && cell.executions++ == force().execution;
}

// Leaves the frames whose leaves never returned.
void unwind_to(const Frame* frame) {
    for (; cell.top != frame && cell.top != nullptr; cell.top = cell.top->below)
        if (cell.mode == Mode::observe && cell.top->watched)
            find_infections(*cell.top, false);
}

[[gnu::always_inline]] inline Frame& push_frame(const Island& island) {
    Frame& frame = *(cell.top ? cell.top->above : in_area<Frame>(area::frames));
    Bits* const values = frame.variables() + island.variables;
    auto* const above = reinterpret_cast<Frame*>(values + island.nodes + (island.nodes + 7U) / 8U);
    if (above + 2 >= in_area<Frame>(area::records))
        __builtin_trap();
    frame = {&island, all_nodes() + island.first_node, cell.top, above, values};
    return frame;
}

[[gnu::always_inline]] inline const Node& node_at(const Frame& frame, std::size_t index) {
    return frame.nodes + index == frame.patched ? *frame.patch : frame.nodes[index];
}

// Stores a node's value and returns the next node to evaluate.
[[gnu::always_inline]] inline std::size_t settle(Frame& frame, Bits* values, bool* evaluated,
                                                 const Node& node, std::size_t index, Bits value) {
    values[index] = value;
    evaluated[index] = true;
    if (node.then == Op::copy && node.role == Role::operand) [[likely]]
        return index + 1;
    values[index] = unary(node.then, node.type, value);
    if (node.role == Role::operand || node.role == Role::address)
        return index + 1;
    if (node.role == Role::first_branch)
        return node.parent;
    const Node& parent = node_at(frame, node.parent);
    const bool holds = is_true(parent.operand, values[index]);
    if (node.role == Role::condition)
        return holds ? index + 1 : parent.b + 1;
    return holds == (parent.op == Op::logical_or) ? node.parent : index + 1;
}

// Evaluates up to the next leaf, and returns the frame, or to the end, and returns the result.
[[gnu::always_inline]] inline Bits proceed(Frame& frame, std::size_t index) {
    const Island& island = *frame.island;
    const Node* const nodes = frame.nodes;
    const Node* const patched = frame.patched;
    Bits* const values = frame.values;
    bool* const evaluated = frame.evaluated();
    const std::size_t count = island.nodes;
    cell.top = &frame; // a call may enter other islands
    while (index < count) {
        const Node& node = nodes + index == patched ? *frame.patch : nodes[index];
        Bits value = 0;
        if (!apply(node, frame.variables(), [=](std::size_t child) { return values[child]; }, value)) {
            if (node.op != Op::leaf)
                __builtin_trap();
            frame.next = index;
            __pest_wanted = node.value;
            return reinterpret_cast<Bits>(&frame);
        }
        index = settle(frame, values, evaluated, node, index, value);
    }
    cell.top = frame.below;
    Bits result = values[count - 1];
    if (frame.watched || frame.forced)
        result = study(frame, result);
    if (const Node& root = nodes[count - 1]; root.op == Op::store) {
        __pest_previous = values[root.c];
        if (root.b != no_node)
            store(root.type, values[root.b], result);
    }
    if (island.returned != island.result && !convert(island.result, island.returned, result, result))
        __builtin_trap();
    __pest_wanted = no_leaf;
    return __pest_evaluated = result;
}

} // namespace

extern "C" {

// Takes the island's variables. The first that are not floating come in registers, and are quicker by name.
Bits __pest_enter(std::uint32_t number, Bits first, Bits second, Bits third, Bits fourth, Bits fifth, ...) {
    const Island& island = islands()[number];
    Frame& frame = push_frame(island);
    Bits* const variables = frame.variables();
    const Bits named[] = {first, second, third, fourth, fifth};
    std::memcpy(variables, named, sizeof named);
    if (island.variables > std::size(named) || island.floating_variables != 0) {
        std::va_list passed;
        va_start(passed, fifth);
        const Bits* next = named;
        for (std::size_t i = 0; i < island.variables; ++i)
            variables[i] = (island.floating_variables >> i & 1U) != 0
                               ? std::bit_cast<Bits>(va_arg(passed, double))
                           : next != std::end(named) ? *next++
                                                     : va_arg(passed, Bits);
        va_end(passed);
    }

    if (cell.mode == Mode::mutant) {
        if (const std::uint32_t own = cell.subject - island.first_mutant; own < island.mutants) {
            const Patch& patch = patches()[island.first_patch + own];
            frame.patch = &patch.node;
            frame.patched = frame.nodes + patch.at;
            if (patch.node.op == Op::erase) { // a variable is given the value that it has
                __pest_wanted = no_leaf;
                const Node& old = frame.nodes[patch.node.c];
                return __pest_evaluated = old.op == Op::variable ? fit(old.type, variables[old.value]) : 0;
            }
        }
    } else if (cell.mode == Mode::initialising) {
        control().ran_in_initialisers = 1;
    } else {
        frame.forced = island.main && arrive(island.location);
        frame.watched = cell.mode == Mode::observe
                            ? in_area<bool>(area::watched_locations)[island.location]
                            : cell.mode == Mode::sample && island.main && island.location == cell.subject;
        for (std::size_t i = 0; frame.watched && i < island.nodes; i += 8)
            std::memset(frame.evaluated() + i, 0, 8);
    }
    return proceed(frame, 0);
}

// Takes the value of the leaf that the frame waits for.
int __pest_put(Frame* frame, ...) {
    unwind_to(frame);
    const Node& node = node_at(*frame, frame->next);
    std::va_list passed;
    va_start(passed, frame);
    const Bits value = node.type.kind == Kind::floating ? std::bit_cast<Bits>(va_arg(passed, double))
                                                        : fit(node.type, va_arg(passed, Bits));
    va_end(passed);
    proceed(*frame, settle(*frame, frame->values, frame->evaluated(), node, frame->next, value));
    return 0;
}

// For a location with no scalar result: whether to skip it.
int __pest_reach(std::uint32_t location) {
    const std::uint32_t deletion = deletions()[location];
    if (cell.mode == Mode::initialising)
        control().ran_in_initialisers = 1;
    if (cell.mode == Mode::observe && deletion != no_mutant)
        mark_infected(deletion);
    return cell.mode == Mode::mutant ? deletion == cell.subject : arrive(location);
}

void __pest_probe_begin() {
    cell.mode = static_cast<Mode>(__pest_cell.active >> 24U);
    cell.subject = __pest_cell.active % area::max_mutants;
    __pest_key = key_of_cell;
    if (cell.mode == Mode::observe) {
        std::memcpy(__pest_switches, in_area<std::uint8_t>(area::watched_locations), __pest_tables.locations);
        cell.record =
            in_area<unsigned char>(area::records + std::size_t{__pest_cell.index} * control().record_bytes);
        std::memset(cell.record, 0, control().record_bytes);
    } else if (cell.mode == Mode::mutant) {
        __pest_switches[locations_of_mutants()[cell.subject]] = key_of_cell;
    } else {
        if (cell.mode != Mode::inactive)
            __pest_switches[cell.subject] = key_of_cell;
        if (control().sample_bytes != 0) {
            cell.record = in_area<unsigned char>(area::samples +
                                                 std::size_t{__pest_cell.index} * control().sample_bytes);
            std::memset(cell.record, 0, sizeof(std::uint64_t));
        }
    }
}

void __pest_probe_end() {
    if (cell.mode == Mode::observe)
        unwind_to(nullptr);
}

void __pest_probe_fault() {
    if (fault_landing != nullptr)
        __builtin_longjmp(fault_landing, 1);
}

} // extern "C"
#pragma GCC visibility pop
