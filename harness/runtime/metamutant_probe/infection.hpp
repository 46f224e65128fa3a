// Whether a mutant would have left another state, worked out from the values that the original's nodes had.
#pragma once

#include "runtime/metamutant_probe/arithmetic.hpp"

namespace pest::tables {

// One evaluation of an island. The variables, the nodes' values and a byte for each node follow it.
struct Frame {
    const Island* island;
    const Node* nodes;
    Frame* below;
    Frame* above;
    Bits* values;
    const Node* patched; // the node that `patch` stands in for
    const Node* patch;
    Bits inner_inputs;  // a hash of what the islands in its leaves gave
    std::uint32_t next; // the leaf that it waits for
    bool forced;
    bool watched;

    Bits* variables() { return reinterpret_cast<Bits*>(this + 1); }
    bool* evaluated() const { return reinterpret_cast<bool*>(values + island->nodes); }
};

// A mutant infects if it changes the result or the address stored to, traps, leaves out a leaf with effects,
// or needs something that only running it can tell. So one that does not infect can safely be left unrun.
// Host::try_load, try_element and try_call do what the original did not, and are false if they cannot.
template <class Host> class Speculation {
  public:
    // `finished` is false if a leaf threw or ended the program.
    Speculation(Frame& frame, bool finished)
        : frame_(frame), nodes_(frame.nodes), values_(frame.values), evaluated_(frame.evaluated()),
          finished_(finished), memory_steady_(finished && !nodes_[frame.island->nodes - 1].effects) {}

    bool infects(const Patch& patch) {
        const Node* node = &patch.node;
        std::size_t index = patch.at;
        if (node->op == Op::erase)
            return !finished_ || node->effects || values_[node->a] != values_[node->c];
        if (!evaluated_[index])
            return !finished_ && (index == frame_.next || (is_logical(*node) && evaluated_[node->a]));
        unknown_ = false;
        changed_ = no_node;
        for (;;) {
            const Bits value =
                node->op == Op::leaf ? unary(node->then, node->type, values_[index]) : compute(*node);
            if (unknown_)
                return true;
            if (value == values_[index])
                return false;
            if (node->parent == no_node || node->role == Role::address || !evaluated_[node->parent])
                return true;
            changed_ = index;
            changed_value_ = value;
            index = node->parent;
            node = &nodes_[index];
        }
    }

  private:
    static bool is_logical(const Node& node) {
        return node.op == Op::logical_and || node.op == Op::logical_or;
    }

    [[gnu::always_inline]] Bits operand(std::size_t index) {
        return index == changed_   ? changed_value_
               : evaluated_[index] ? values_[index]
                                   : afresh(nodes_[index]);
    }

    [[gnu::noinline]] Bits afresh(const Node& node) { return unknown_ ? 0 : compute(node); }

    [[gnu::noinline]] Bits read_or_call(const Node& node) {
        const Bits a = operand(node.a);
        Bits value = 0;
        if (node.op == Op::load) {
            unknown_ = unknown_ || !memory_steady_ || !Host::try_load(frame_, node.type, a, value);
        } else if (node.op == Op::element) {
            const Bits index = operand(node.b);
            unknown_ = unknown_ || !memory_steady_ || !Host::try_element(frame_, node, a, index, value);
        } else {
            const Bits b = operand(node.b);
            const Bits c = node.c == no_node ? 0 : operand(node.c);
            unknown_ = unknown_ || !memory_steady_ || !Host::try_call(node, a, b, c, value);
        }
        return value;
    }

    [[gnu::noinline]] void check_skipped(const Node& node) {
        const bool holds = is_true(node.operand, operand(node.a));
        const std::size_t skipped = node.op == Op::choose                  ? (holds ? node.c : node.b)
                                    : holds == (node.op == Op::logical_or) ? node.b
                                                                           : no_node;
        unknown_ = unknown_ || (skipped != no_node && evaluated_[skipped] && nodes_[skipped].effects);
    }

    [[gnu::always_inline]] Bits compute(const Node& node) {
        Bits value = 0;
        if (node.op == Op::load || node.op == Op::element || node.op == Op::call)
            value = read_or_call(node);
        else if (!apply(
                     node, frame_.variables(), [this](std::size_t index) { return operand(index); }, value))
            unknown_ = true;
        if (node.effects && (is_logical(node) || node.op == Op::choose))
            check_skipped(node);
        return node.then == Op::copy ? value : unary(node.then, node.type, value);
    }

    Frame& frame_;
    const Node* nodes_;
    const Bits* values_;
    const bool* evaluated_;
    bool finished_;
    bool memory_steady_;
    bool unknown_ = false;
    std::size_t changed_ = no_node;
    Bits changed_value_ = 0;
};

} // namespace pest::tables
