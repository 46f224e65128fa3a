// Evaluates islands from their tables. A `Host` is the run time that this is part of. It has what
// Speculation asks for, and:
//   top(), frames(), frames_end()          the innermost frame, and the room for frames
//   wanted(), evaluated(), previous()      the variables that hooks read
//   compute(node, variables, values, out)  as `apply` does
//   store(type, address, value)
//   study(frame, result)                   what becomes of the result of a frame that is watched or forced
#pragma once

#include "runtime/metamutant_probe/area.hpp"
#include "runtime/metamutant_probe/distinct.hpp"
#include "runtime/metamutant_probe/infection.hpp"

#include <cstdarg>
#include <cstring>

namespace pest::tables {

inline constexpr std::uint32_t no_leaf = 0xffffffff;

// Other values lie at every distance from the true one, and no two changes give the same.
inline Bits changed(const Island& island, Bits value, area::Force how) {
    if (island.negated)
        return value == 0;
    const Type type = island.result;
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

template <class Host>
[[gnu::always_inline]] inline Frame& push_frame(const Island& island, const Node* nodes) {
    Frame& frame = *(Host::top() ? Host::top()->above : Host::frames());
    Bits* const values = frame.variables() + island.variables;
    auto* const above = reinterpret_cast<Frame*>(values + island.nodes + (island.nodes + 7U) / 8U);
    if (above + 2 >= Host::frames_end())
        __builtin_trap();
    frame = {&island, nodes + island.first_node, Host::top(), above, values};
    return frame;
}

// The first variables that are not floating come in registers, and are quicker to take by name.
using NamedVariables = std::array<Bits, 5>;

inline bool has_unnamed_variables(const Island& island) {
    return island.variables > NamedVariables().size() || island.floating_variables != 0;
}

inline void take_variables(Frame& frame, const NamedVariables& named, std::va_list rest) {
    const Island& island = *frame.island;
    const auto* next = named.begin();
    for (std::size_t i = 0; i < island.variables; ++i)
        frame.variables()[i] = (island.floating_variables >> i & 1U) != 0
                                   ? std::bit_cast<Bits>(va_arg(rest, double))
                               : next != named.end() ? *next++
                                                     : va_arg(rest, Bits);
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
template <class Host> [[gnu::always_inline]] inline Bits proceed(Frame& frame, std::size_t index) {
    const Island& island = *frame.island;
    const Node* const nodes = frame.nodes;
    const Node* const patched = frame.patched;
    Bits* const values = frame.values;
    bool* const evaluated = frame.evaluated();
    const std::size_t count = island.nodes;
    Host::top() = &frame; // a call may enter other islands
    while (index < count) {
        const Node& node = nodes + index == patched ? *frame.patch : nodes[index];
        Bits value = 0;
        if (!Host::compute(node, frame.variables(), values, value)) {
            if (node.op != Op::leaf)
                __builtin_trap();
            frame.next = index;
            Host::wanted() = node.value;
            return reinterpret_cast<Bits>(&frame);
        }
        index = settle(frame, values, evaluated, node, index, value);
    }
    Host::top() = frame.below;
    Bits result = values[count - 1];
    if (frame.watched || frame.forced)
        result = Host::study(frame, result);
    if (const Node& root = nodes[count - 1]; root.op == Op::store) {
        Host::previous() = values[root.c];
        if (root.b != no_node)
            Host::store(root.type, values[root.b], result);
    }
    if (island.returned != island.result && !convert(island.result, island.returned, result, result))
        __builtin_trap();
    Host::wanted() = no_leaf;
    return Host::evaluated() = result;
}

// Goes on with the value of the leaf that the frame waits for.
template <class Host> [[gnu::always_inline]] inline void resume(Frame& frame, std::va_list passed) {
    const Node& node = node_at(frame, frame.next);
    const Bits value = node.type.kind == Kind::floating ? std::bit_cast<Bits>(va_arg(passed, double))
                                                        : fit(node.type, va_arg(passed, Bits));
    proceed<Host>(frame, settle(frame, frame.values, frame.evaluated(), node, frame.next, value));
}

// Puts the mutant into the frame, if it is one of this island's. True if that deletes the assignment, which
// is then over: its variable is given the value that it has.
template <class Host>
[[gnu::always_inline]] inline bool is_erased_by(std::uint32_t mutant, Frame& frame, const Patch* patches) {
    const std::uint32_t own = mutant - frame.island->first_mutant;
    if (own >= frame.island->mutants)
        return false;
    const Patch& patch = patches[frame.island->first_patch + own];
    frame.patch = &patch.node;
    frame.patched = frame.nodes + patch.at;
    if (patch.node.op != Op::erase)
        return false;
    const Node& old = frame.nodes[patch.node.c];
    Host::wanted() = no_leaf;
    Host::evaluated() = old.op == Op::variable ? fit(old.type, frame.variables()[old.value]) : 0;
    return true;
}

// A speculation needs to know which nodes the original evaluated.
[[gnu::always_inline]] inline void forget_evaluated(Frame& frame) {
    for (std::size_t i = 0; i < frame.island->nodes; i += 8)
        std::memset(frame.evaluated() + i, 0, 8);
}

// Calls `found` for each of the island's mutants that infects, of those whose bits `open(word)` gives.
template <class Host, class Open, class Found>
void for_each_infecting(Frame& frame, bool finished, const Patch* patches, Open open, Found found) {
    const Island& island = *frame.island;
    const std::uint32_t end = island.first_mutant + island.mutants;
    Speculation<Host> speculation(frame, finished);
    for (std::uint32_t word = island.first_mutant / 64; word * 64 < end; ++word) {
        std::uint64_t bits = open(word);
        if (word == island.first_mutant / 64)
            bits &= ~std::uint64_t{0} << island.first_mutant % 64;
        for (; bits != 0; bits &= bits - 1) {
            const std::uint32_t mutant = word * 64 + std::countr_zero(bits);
            if (mutant >= end)
                break;
            if (speculation.infects(patches[island.first_patch + mutant - island.first_mutant]))
                found(mutant);
        }
    }
}

} // namespace pest::tables
