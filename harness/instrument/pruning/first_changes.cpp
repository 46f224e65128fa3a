#include "instrument/pruning/first_changes.hpp"

#include "instrument/clang_output.hpp"

#include <llvm/ADT/SetVector.h>

using namespace llvm;

namespace pest::instrument {
namespace {

constexpr int most_jumps_in_a_row = 64; // more may be an empty loop

// A step, or the filling of a local that is not set yet.
bool is_added(const Value* value) {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (instruction == nullptr)
        return false;
    if (isa<LoadInst>(instruction))
        return is_unset_pattern(instruction);
    const auto accesses = accesses_of(*instruction);
    const bool only_moves = isa<TruncInst>(instruction) || (!accesses.empty() && accesses.front().writes);
    return is_step(*instruction) || (only_moves && any_of(instruction->operand_values(), is_added));
}

BasicBlock* target_of_jump(Instruction* instruction) {
    const auto* branch = dyn_cast<BranchInst>(instruction);
    return branch != nullptr && branch->isUnconditional() ? branch->getSuccessor(0) : nullptr;
}

// A function with one return statement returns at once, and any other through a local.
Value* value_returned_by(Instruction& instruction) {
    if (const auto* exit = dyn_cast<ReturnInst>(&instruction))
        return exit->getReturnValue();
    auto* const store = dyn_cast<StoreInst>(&instruction);
    if (store == nullptr || !is_fixed_local(*store->getPointerOperand()))
        return nullptr;
    Instruction* next = store->getNextNode();
    for (int jumps = 0; target_of_jump(next) != nullptr && jumps < most_jumps_in_a_row; ++jumps)
        next = &target_of_jump(next)->front();
    const bool returns_it = isa<LoadInst>(next) && next->getOperand(0) == store->getPointerOperand() &&
                            isa<ReturnInst>(next->getNextNode()) && next->hasOneUse() &&
                            next->user_back() == next->getNextNode();
    return returns_it ? store->getValueOperand() : nullptr;
}

// An instruction, and the block from which its own was entered.
struct Place {
    Instruction* at;
    BasicBlock* from;

    Place entering(BasicBlock* block) const { return {&block->front(), at->getParent()}; }
    void pass_added() {
        while (is_added(at))
            at = at->getNextNode();
    }
};

class SideBySide {
  public:
    explicit SideBySide(const Pairing& pairing) : pairing_(pairing) {}

    std::vector<Instruction*> walk(Function& oracle, Function& variant) {
        const auto start = [](Function& function) {
            return Place{&*find_if_not(function.front(), is_fixed_local), nullptr};
        };
        go_on(start(oracle), start(variant), nullptr);
        for (std::size_t next = 0; next < ways_.size(); ++next) {
            const auto [own, own_from, other, other_from, jump] = ways_[next];
            walk_block({own, own_from}, {other, other_from}, jump);
        }
        return {changes_.begin(), changes_.end()};
    }

  private:
    void go_on(Place own, Place other, Instruction* jump) {
        ways_.insert({own.at, own.from, other.at, other.from, jump});
    }

    bool same(const Value* own, const Value* other) const {
        return isa<Instruction>(own) && !is_fixed_local(*own) ? equals_.lookup(own) == other
                                                              : pairing_.same(own, other);
    }

    bool agree(Place own, Place other) const {
        if (const auto* join = dyn_cast<PHINode>(own.at))
            return isa<PHINode>(other.at) &&
                   same(join->getIncomingValueForBlock(own.from),
                        cast<PHINode>(other.at)->getIncomingValueForBlock(other.from));
        return pairing_.same_operation(*own.at, *other.at) &&
               std::ranges::equal(own.at->operands(), other.at->operands(),
                                  [&](const Use& left, const Use& right) {
                                      return isa<BasicBlock>(left) || same(left, right);
                                  });
    }

    // Only some ways into a block may have changed, as when an `else` is added before it. So a difference in
    // it is put down to `jump`, the last place that this way has to itself, if there is one.
    void walk_block(Place own, Place other, Instruction* jump) {
        bool any_agreed = false;
        for (int jumps = 0; jumps < most_jumps_in_a_row;) {
            own.pass_added();
            other.pass_added();
            BasicBlock* const other_target = target_of_jump(other.at);
            if (BasicBlock* const target = target_of_jump(own.at))
                return go_on(own.entering(target),
                             other_target != nullptr ? other.entering(other_target) : other,
                             jump != nullptr && !any_agreed              ? jump
                             : target->getSinglePredecessor() == nullptr ? own.at
                                                                         : nullptr);
            if (other_target != nullptr) {
                other = other.entering(other_target);
                ++jumps;
                continue;
            }
            const Value* const result = value_returned_by(*own.at);
            const Value* const other_result = value_returned_by(*other.at);
            if (result != nullptr && other_result != nullptr && same(result, other_result))
                return;
            if (!agree(own, other))
                break;
            equals_[own.at] = other.at;
            any_agreed = true;
            if (own.at->isTerminator()) {
                for (const auto& [left, right] : zip(successors(own.at), successors(other.at)))
                    go_on(own.entering(left), other.entering(right), nullptr);
                return;
            }
            if (isa<CallInst>(own.at) && accesses_of(*own.at).empty()) // which may not return
                jump = nullptr;
            own.at = own.at->getNextNode();
            other.at = other.at->getNextNode();
        }
        if (isa<PHINode, LandingPadInst>(own.at))
            own.at = &*own.at->getParent()->getFirstInsertionPt();
        changes_.insert(jump != nullptr ? jump : own.at);
    }

    const Pairing& pairing_;
    SetVector<std::tuple<Instruction*, BasicBlock*, Instruction*, BasicBlock*, Instruction*>> ways_;
    DenseMap<const Value*, const Value*> equals_; // by the oracle's
    SetVector<Instruction*> changes_;
};

} // namespace

std::vector<Instruction*> first_changes(Function& oracle, Function& variant, const Pairing& pairing) {
    return SideBySide(pairing).walk(oracle, variant);
}

} // namespace pest::instrument
