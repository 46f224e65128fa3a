#include "instrument/feedback_pass/sites.hpp"

#include "instrument/clang_output.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <set>

namespace pest::feedback {
namespace {
using namespace llvm;
using namespace instrument;

bool is_scalar(const Type* type) {
    return type->isPointerTy() || type->isFloatingPointTy() ||
           (type->isIntegerTy() && type->getIntegerBitWidth() <= 128);
}

bool is_stored_in_local(const Instruction& instruction) {
    return any_of(instruction.users(), [](const User* user) {
        const auto* store = dyn_cast<StoreInst>(user);
        return store != nullptr && isa<AllocaInst>(store->getPointerOperand());
    });
}

bool is_number(const Type* type) { return is_scalar(type) && !type->isPointerTy() && !type->isIntegerTy(1); }

// Arithmetic, or a conversion that may lose digits. A local that counts by one is left out, since hit counts
// already tell how far it went.
bool is_arithmetic(const Instruction& instruction) {
    if (!isa<BinaryOperator, TruncInst, FPToSIInst, FPToUIInst>(instruction) ||
        !is_number(instruction.getType()))
        return false;
    if (instruction.getOpcode() != Instruction::Add)
        return true;
    const auto* step = dyn_cast<ConstantInt>(instruction.getOperand(1));
    return step == nullptr || !(step->isOne() || step->isMinusOne()) || !is_stored_in_local(instruction);
}

// What a field, an element or a global is given. One function often reads many numbers, and only here do they
// part. Bytes are left out, as most are characters and flags.
bool is_assignment(const Instruction& instruction) {
    const auto* store = dyn_cast<StoreInst>(&instruction);
    if (store == nullptr || isa<AllocaInst>(store->getPointerOperand()))
        return false;
    const auto* value = dyn_cast<Instruction>(store->getValueOperand());
    return value != nullptr && is_number(value->getType()) && !value->getType()->isIntegerTy(8) &&
           !is_arithmetic(*value);
}

class Finder {
  public:
    Sites sites;

    void visit(Function& function) {
        const std::set<const Value*> added = step_checks(function);
        for (BasicBlock& block : function)
            for (Instruction& instruction : block)
                if (is_written(instruction) && !added.contains(&instruction))
                    visit_value(instruction);
        for (BasicBlock& block : function)
            if (is_written(*block.getTerminator()) && !added.contains(block.getTerminator()))
                visit_terminator(*block.getTerminator());
    }

  private:
    std::map<const Value*, unsigned> nonzero_; // the outcome that a value means when it is not zero

    unsigned add(Instruction& instruction, unsigned branches = 1, std::optional<TextComparison> text = {}) {
        sites.decisions.push_back({&instruction, sites.branches, text});
        sites.branches += branches;
        return 2 * sites.decisions.back().branch + 1;
    }

    std::optional<unsigned> outcome_of(const Value* value) const {
        const auto found = nonzero_.find(value);
        if (found != nonzero_.end())
            return found->second;
        const auto* negation = dyn_cast<BinaryOperator>(value);
        if (negation != nullptr && negation->getOpcode() == Instruction::Xor &&
            negation->getOperand(1) == ConstantInt::getTrue(value->getContext()))
            if (const auto outcome = outcome_of(negation->getOperand(0)))
                return *outcome ^ 1U;
        return std::nullopt;
    }

    void visit_value(Instruction& instruction) {
        if (const auto* call = dyn_cast<CallBase>(&instruction)) {
            if (const auto text = text_comparison(*call))
                nonzero_[call] = add(instruction, 1, text) ^ (text->zero_if_equal ? 1U : 0U);
            else if (call->isIndirectCall())
                sites.operations.push_back(&instruction);
        } else if (const auto* compare = dyn_cast<CmpInst>(&instruction)) {
            const auto* right = dyn_cast<ConstantInt>(compare->getOperand(1));
            const auto tested = outcome_of(compare->getOperand(0));
            if (tested && right != nullptr && right->isZero() && compare->isEquality())
                nonzero_[compare] = *tested ^ (compare->isTrueWhenEqual() ? 1U : 0U);
            else if (is_scalar(compare->getOperand(0)->getType()))
                nonzero_[compare] = add(instruction);
        } else if (is_arithmetic(instruction) || is_assignment(instruction)) {
            sites.operations.push_back(&instruction);
        }
    }

    // In `while (a && b)` the loop branches on a phi of `false` and b, so only b can lead into its body.
    bool follow_short_circuit(const BranchInst& branch) {
        const auto* joined = dyn_cast<PHINode>(branch.getCondition());
        if (joined == nullptr)
            return false;
        const auto* early = dyn_cast<ConstantInt>(joined->getIncomingValue(0));
        const auto last = outcome_of(joined->getIncomingValue(joined->getNumIncomingValues() - 1));
        if (early == nullptr || !last)
            return false;
        const unsigned successor = early->isZero() ? 0 : 1;
        sites.outcomes[{branch.getParent(), successor}] = *last ^ successor;
        return true;
    }

    void visit_terminator(Instruction& terminator) {
        const BasicBlock* block = terminator.getParent();
        if (const auto* branch = dyn_cast<BranchInst>(&terminator)) {
            if (!branch->isConditional() || isa<Constant>(branch->getCondition()) ||
                follow_short_circuit(*branch))
                return;
            const auto known = outcome_of(branch->getCondition());
            const unsigned outcome = known ? *known : add(terminator);
            sites.outcomes[{block, 0}] = outcome;
            sites.outcomes[{block, 1}] = outcome ^ 1U;
        } else if (const auto* choice = dyn_cast<SwitchInst>(&terminator)) {
            const unsigned cases = choice->getNumCases();
            const unsigned first = add(terminator, cases + 1);
            for (unsigned i = 0; i <= cases; ++i) // successor 0 is the default
                sites.outcomes[{block, (i + 1) % (cases + 1)}] = first + 2 * i;
        }
    }
};

} // namespace

Sites find_sites(llvm::Module& module) {
    Finder finder;
    for (llvm::Function& function : module)
        if (is_users(function))
            finder.visit(function);
    return std::move(finder.sites);
}

} // namespace pest::feedback
