// What running a piece of code may do. Every answer errs towards "it may".
#pragma once

#include "instrument/transform/tree.hpp"

#include <map>
#include <set>

namespace pest::transform {

using Variables = std::set<const Variable*>;

struct Effects {
    enum Bit : unsigned {
        reads_memory = 1U << 0U, // through a pointer, or a variable that escapes
        writes_memory = 1U << 1U,
        prints = 1U << 2U,
        unknown = 1U << 3U,
        traps = 1U << 4U,
        endless = 1U << 5U,
        recurses = 1U << 6U,
        jumps = 1U << 7U, // out of itself, or has a label
        ends = 1U << 8U,  // the run, or throws
        decides = 1U << 9U,
        calls_decisions = 1U << 10U,
        costs = 1U << 11U, // steps: loops and calls
        cost_varies = 1U << 12U
    };
    Variables reads;
    Variables writes;
    Variables mentions; // by name, in the code itself
    unsigned bits = 0;

    bool any(unsigned wanted) const { return (bits & wanted) != 0; }
    Effects& operator+=(const Effects& more);

    // Evaluating it once more, just before its own turn, changes nothing.
    bool repeatable() const;
    // Nor does evaluating it where the program would not, and that covers no branch of the program.
    bool harmless() const;
    bool disturbed_by(const Effects& earlier) const;
};

// `for (i = first; i < bound; ++i)` and its like, which is sure to end.
struct CountedLoop {
    const Variable* counter = nullptr;
    std::optional<std::pair<std::int64_t, std::int64_t>> range; // inclusive, if both ends are constant
};

class EffectFinder {
  public:
    const Effects& of(const Node& node);
    std::optional<CountedLoop> counted(const Node& loop);
    bool in_bounds(const Node& subscript);

  private:
    Effects own_effects(const Node& node);
    Effects call_effects(const Node& call);

    std::map<const Node*, Effects> known_;
    std::set<const Function*> entered_;
};

// Whether this integer division or remainder may divide by zero.
bool may_divide_by_zero(const Node& node);

// Whether control never reaches the statement after this one.
bool always_leaves(const Node* statement);

} // namespace pest::transform
