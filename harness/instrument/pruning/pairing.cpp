#include "instrument/pruning/pairing.hpp"

#include "instrument/pruning/alignment.hpp"
#include "instrument/pruning/screening.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>

using namespace llvm;

namespace pest::instrument {
namespace {

bool same_attributes(const AttributeList& own, const AttributeList& other, const DataLayout& layout) {
    return own == other || essence_of(own, layout) == essence_of(other, layout);
}

bool same_size_and_alignment(const AllocaInst& own, const AllocaInst& other) {
    return own.getAlign() == other.getAlign() &&
           own.getAllocationSize(own.getDataLayout()) == other.getAllocationSize(own.getDataLayout());
}

// The optimiser rewrites it for some constants, and may round otherwise.
bool calls_pow(const Instruction& instruction) {
    const auto* call = dyn_cast<CallBase>(&instruction);
    return call != nullptr && is_contained({"pow", "powf", "powl"}, call->getCalledOperand()->getName());
}

Instructions body_of(Function& function) {
    Instructions body;
    for (Instruction& instruction : instructions(function))
        if (!is_fixed_local(instruction))
            body.push_back(&instruction);
    return body;
}

// As when a member has been given a narrower type.
bool stores_fewer_bytes(const Instruction& own, const Instruction& other) {
    const auto bits = [](const Instruction& instruction) {
        const auto* store = dyn_cast<StoreInst>(&instruction);
        const auto* type =
            store && store->isSimple() ? dyn_cast<IntegerType>(store->getOperand(0)->getType()) : nullptr;
        return type != nullptr && type->getBitWidth() % 8 == 0 ? type->getBitWidth() : 0;
    };
    return bits(other) != 0 && bits(other) < bits(own);
}

// A choice of ways, and not just a check that leads to a trap.
bool is_fork(const Instruction& instruction) {
    const auto goes_on = [](const BasicBlock* block) {
        return !isa<UnreachableInst>(block->getTerminator());
    };
    return isa<BranchInst, SwitchInst>(instruction) && count_if(successors(&instruction), goes_on) > 1;
}

} // namespace

bool same_interface(const Function& oracle, const Function& variant) {
    return oracle.getFunctionType() == variant.getFunctionType() &&
           oracle.getCallingConv() == variant.getCallingConv() &&
           same_attributes(oracle.getAttributes(), variant.getAttributes(), oracle.getDataLayout());
}

Pairing::Pairing(Function& oracle, Function& variant, const GlobalPairs& globals, Writes& writes)
    : oracle_(oracle), variant_(variant), globals_(globals), writes_(writes) {
    const Instructions own = body_of(oracle);
    const Instructions other = body_of(variant);
    if (own.size() == other.size()) {
        std::vector<std::pair<Instruction*, Instruction*>> in_order;
        in_order.reserve(own.size());
        for (std::size_t at = 0; at < own.size(); ++at)
            in_order.emplace_back(own[at], other[at]);
        pair_all(in_order);
    }
}

void Pairing::realign(bool literal) {
    literal_ = literal;
    const Instructions own = body_of(oracle_);
    pair_all(align(own, body_of(variant_)));
    if (literal) // where many statements differ only in their variables
        pair_all(align(own, body_of(variant_), partners_));
    for (bool changed = true; std::exchange(changed, false);) {
        for (const Instruction* instruction : own)
            if (const Instruction* counterpart = partner(instruction);
                counterpart && must_part(*instruction, *counterpart))
                changed = part(instruction);
        changed = part_after_forks(oracle_) || changed;
        changed = part_after_forks(variant_) || changed;
        pair_blocks();
    }
}

bool Pairing::identical() const {
    return all_of(instructions(variant_), [&](const Instruction& other) { return partner(&other); }) &&
           all_of(oracle_, [&](const BasicBlock& block) { return partner(&block); }) &&
           all_of(instructions(oracle_), [&](const Instruction& own) {
               const Instruction* const counterpart = partner(&own);
               if (counterpart == nullptr || is_fixed_local(own))
                   return counterpart != nullptr;
               const Instruction* const next = own.getNextNode();
               return counterpart->getParent() == partner(own.getParent()) &&
                      same_operands(own, *counterpart) &&
                      (next == nullptr || partner(next) == counterpart->getNextNode());
           });
}

bool Pairing::same(const Value* of_oracle, const Value* of_variant) const {
    if (of_oracle->getType() != of_variant->getType())
        return false;
    if (isa<Constant>(of_oracle) && isa<Constant>(of_variant))
        return globals_.same(*cast<Constant>(of_oracle), *cast<Constant>(of_variant));
    return of_oracle == of_variant || partner(of_oracle) == of_variant;
}

bool Pairing::is_private(const Value* base) const {
    const auto* global = dyn_cast_or_null<GlobalVariable>(base);
    if (global == nullptr)
        return isa_and_nonnull<AllocaInst>(base) && partner(base) == nullptr;
    return !global->isDeclaration() &&
           (global->getParent() == oracle_.getParent() ? globals_.in_variant(*global)
                                                       : globals_.in_oracle(*global)) == nullptr;
}

bool Pairing::same_operation(const Instruction& own, const Instruction& other) const {
    if (stores_fewer_bytes(own, other))
        return true;
    const auto same_type = [](const Use& left, const Use& right) {
        return left->getType() == right->getType();
    };
    if (own.getOpcode() != other.getOpcode() || own.getType() != other.getType() ||
        !std::ranges::equal(own.operands(), other.operands(), same_type) ||
        (own.getOpcode() == Instruction::SDiv && own.isExact() != other.isExact()))
        return false;
    if (const auto* pad = dyn_cast<LandingPadInst>(&own))
        return pad->isCleanup() == cast<LandingPadInst>(other).isCleanup() && same_operands(own, other) &&
               same(oracle_.getPersonalityFn(), variant_.getPersonalityFn());
    const auto* call = dyn_cast<CallBase>(&own);
    if (call == nullptr)
        return own.hasSameSpecialState(&other,
                                       /*IgnoreAlignment=*/!isa<AllocaInst>(own)); // accesses have checks
    // An exception that one side lets pass, the other must not catch.
    if (const auto* invoke = dyn_cast<InvokeInst>(call);
        invoke && !same_operation(*invoke->getLandingPadInst(), *cast<InvokeInst>(other).getLandingPadInst()))
        return false;
    const auto& other_call = cast<CallBase>(other);
    return call->getFunctionType() == other_call.getFunctionType() &&
           call->getCallingConv() == other_call.getCallingConv() &&
           same_attributes(call->getAttributes(), other_call.getAttributes(), own.getDataLayout()) &&
           ((call->isIndirectCall() && other_call.isIndirectCall()) ||
            same(call->getCalledOperand(), other_call.getCalledOperand()));
}

bool Pairing::same_operands(const Instruction& own, const Instruction& other) const {
    if (const auto* phi = dyn_cast<PHINode>(&own)) {
        if (partner(own.getParent()) != other.getParent())
            return false;
        return all_of(phi->incoming_values(), [&](const Use& value) {
            const Instruction* const edge = partner(phi->getIncomingBlock(value)->getTerminator());
            return edge != nullptr &&
                   same(value, cast<PHINode>(other).getIncomingValueForBlock(edge->getParent()));
        });
    }
    return std::ranges::equal(own.operands(), other.operands(), [&](const Use& left, const Use& right) {
        return isa<BasicBlock>(left) || same(left, right);
    });
}

bool Pairing::touches_private(const Instruction& instruction) const {
    if (instruction.isLifetimeStartOrEnd())
        return is_private(base_of(instruction.getOperand(1)));
    const auto accesses = accesses_of(instruction);
    return any_of(accesses, [&](const Access& access) { return is_private(base_of(access.pointer)); });
}

// Whether the variant can do it for itself with a good chance of leaving no flag.
bool Pairing::can_run_twice(const Instruction& own) const {
    if (const auto* load = dyn_cast<LoadInst>(&own))
        return load->isSimple() && (literal_ || extent_of(base_of(load->getPointerOperand())) > 0);
    const auto* call = dyn_cast<CallInst>(&own);
    const Function* const callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee == nullptr || callee->isDeclaration())
        return only_computes(own) || is_access_check(own);
    constexpr unsigned short_function = 40;
    const auto written = callee->getInstructionCount() <= short_function ? writes_.of(own) : std::nullopt;
    return written && written->empty();
}

// Whether what comes just before the two is paired too.
bool Pairing::come_in_step(const Instruction& own, const Instruction& other) const {
    const auto before = [](const Instruction& instruction) -> const Value* {
        const Instruction* const previous = instruction.getPrevNode();
        if (previous == nullptr || is_fixed_local(*previous))
            return instruction.getParent();
        return previous;
    };
    return partner(before(own)) == before(other);
}

bool Pairing::must_part(const Instruction& own, const Instruction& other) const {
    // Two sides that are out of step meet again at an effect. To miss a meeting before it would be no
    // infection.
    if (literal_ && !come_in_step(own, other) && can_run_twice(own))
        return true;
    if (isa<LandingPadInst>(own))
        return partner(own.getParent()) != other.getParent();
    if (const auto* branch = dyn_cast<BranchInst>(&own); branch != nullptr && branch->isUnconditional())
        return partner(branch->getSuccessor(0)) == nullptr;
    if (same_operands(own, other))
        return false;
    if (isa<BranchInst, SwitchInst>(own))
        return is_fork(own);
    if (isa<PHINode>(own) || calls_pow(own) || can_run_twice(own) || touches_private(own) ||
        touches_private(other))
        return true;
    // Other arguments may well give the same result.
    const auto written = isa<CallBase>(own) && accesses_of(own).empty() ? writes_.of(own) : std::nullopt;
    return written && all_of(*written, [&](const Value* pointer) { return is_private(base_of(pointer)); });
}

void Pairing::pair(Value* own, Value* other) {
    partners_[own] = other;
    partners_[other] = own;
}

bool Pairing::part(const Value* either) {
    return partners_.erase(partner(either)) && partners_.erase(either);
}

void Pairing::pair_all(ArrayRef<std::pair<Instruction*, Instruction*>> candidates) {
    partners_.clear();
    for (Argument& argument : oracle_.args())
        pair(&argument, variant_.getArg(argument.getArgNo()));
    MapVector<std::pair<Value*, Value*>, unsigned> uses_alike; // of two locals
    for (const auto& [own, other] : candidates) {
        if (!same_operation(*own, *other))
            continue;
        pair(own, other);
        for (const auto& [left, right] : zip(own->operands(), other->operands()))
            if (is_fixed_local(*left) && is_fixed_local(*right) &&
                same_size_and_alignment(cast<AllocaInst>(*left), cast<AllocaInst>(*right)))
                ++uses_alike[{left, right}];
    }
    auto votes = uses_alike.takeVector();
    llvm::sort(votes, less_second());
    for (const auto& [locals, count] : reverse(votes))
        if (partner(locals.first) == nullptr && partner(locals.second) == nullptr)
            pair(locals.first, locals.second);
    pair_blocks();
}

void Pairing::pair_blocks() {
    for (BasicBlock& block : oracle_)
        part(&block);
    pair(&oracle_.getEntryBlock(), &variant_.getEntryBlock());
    const auto other_end = [&](const Use& edge) -> Value* {
        const Instruction* const counterpart = partner(dyn_cast<Instruction>(edge.getUser()));
        return counterpart != nullptr ? counterpart->getOperand(edge.getOperandNo()) : nullptr;
    };
    for (BasicBlock& block : oracle_) {
        Value* const counterpart = block.use_empty() ? nullptr : other_end(*block.use_begin());
        if (counterpart != nullptr && counterpart->getNumUses() == block.getNumUses() &&
            all_of(block.uses(), [&](const Use& edge) { return other_end(edge) == counterpart; }))
            pair(&block, counterpart);
    }
}

// Two sides that may go different ways need not agree again before their next effect.
bool Pairing::part_after_forks(Function& side) {
    std::vector<const BasicBlock*> waiting;
    for (const BasicBlock& block : side)
        if (partner(block.getTerminator()) == nullptr && is_fork(*block.getTerminator()))
            append_range(waiting, successors(&block));
    bool changed = false;
    for (DenseSet<const BasicBlock*> seen; !waiting.empty();) {
        const BasicBlock* const block = waiting.back();
        waiting.pop_back();
        const auto passes = [&](const Instruction& instruction) {
            if (partner(&instruction) != nullptr && can_run_twice(instruction))
                changed = part(&instruction);
            return partner(&instruction) == nullptr;
        };
        if (seen.insert(block).second && all_of(*block, passes))
            append_range(waiting, successors(block));
    }
    return changed;
}

} // namespace pest::instrument
