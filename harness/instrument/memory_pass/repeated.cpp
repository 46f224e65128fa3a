#include "instrument/memory_pass/memory.hpp"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace pest::instrument {
namespace {

constexpr std::size_t most_accesses = 4000; // the analysis takes the square of their number

// Bytes at a constant distance from a pointer.
struct Access {
    const Value* base;
    std::int64_t begin;
    std::int64_t end;
};

bool may_poison(const Instruction& instruction) {
    if (const auto* const intrinsic = dyn_cast<IntrinsicInst>(&instruction))
        return intrinsic->isLifetimeStartOrEnd() || intrinsic->getIntrinsicID() == Intrinsic::stackrestore;
    const auto* const call = dyn_cast<CallBase>(&instruction);
    return call != nullptr && !call->hasFnAttr(Attribute::NoFree) && !call->onlyReadsMemory();
}

// A forward analysis of which accesses are covered by the checks so far.
class Coverage {
  public:
    explicit Coverage(Function& function) {
        const DataLayout& layout = function.getDataLayout();
        for (Instruction& instruction : instructions(function)) {
            const Value* const pointer = getLoadStorePointerOperand(&instruction);
            if (pointer == nullptr || instruction.hasMetadata(LLVMContext::MD_nosanitize) ||
                accesses_.size() == most_accesses)
                continue;
            std::int64_t offset = 0;
            const Value* const base = GetPointerBaseWithConstantOffset(pointer, offset, layout);
            const auto size =
                static_cast<std::int64_t>(layout.getTypeStoreSize(getLoadStoreType(&instruction)));
            numbers_[&instruction] = accesses_.size();
            by_base_[base].push_back(accesses_.size());
            accesses_.push_back({base, offset, offset + size});
        }
    }

    // Returns whether what is covered at the block's end has changed.
    bool pass_through(BasicBlock& block, bool drop) {
        BitVector covered(accesses_.size(), !block.isEntryBlock());
        for (const BasicBlock* const before : predecessors(&block))
            if (const auto known = at_end_.find(before); known != at_end_.end())
                covered &= known->second;
        for (Instruction& instruction : block) {
            if (const auto number = numbers_.find(&instruction); number != numbers_.end()) {
                if (drop && covered[number->second])
                    leave_unchecked(instruction);
                cover(accesses_[number->second], covered);
            } else if (may_poison(instruction)) {
                covered.reset();
            }
        }
        return std::exchange(at_end_[&block], covered) != covered;
    }

  private:
    void cover(const Access& checked, BitVector& covered) {
        for (const std::size_t other : by_base_[checked.base])
            if (accesses_[other].begin >= checked.begin && accesses_[other].end <= checked.end)
                covered.set(other);
    }

    std::vector<Access> accesses_;
    DenseMap<const Instruction*, std::size_t> numbers_;
    DenseMap<const Value*, SmallVector<std::size_t>> by_base_;
    DenseMap<const BasicBlock*, BitVector> at_end_;
};

} // namespace

void drop_repeated_checks(Function& function) {
    if (function.isDeclaration() || function.hasOptNone() || function.callsFunctionThatReturnsTwice())
        return;
    Coverage coverage(function);
    const ReversePostOrderTraversal<Function*> order(&function);
    for (bool changed = true; std::exchange(changed, false);)
        for (BasicBlock* const block : order)
            changed |= coverage.pass_through(*block, false);
    for (BasicBlock* const block : order)
        coverage.pass_through(*block, true);
}

} // namespace pest::instrument
