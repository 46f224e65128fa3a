#include "instrument/pruning/effects.hpp"

#include "instrument/pruning/explicit_checks.hpp"
#include "instrument/pruning/screening.hpp"
#include "instrument/steps_pass/steps.hpp"

#include <llvm/Analysis/ValueTracking.h>

using namespace llvm;

namespace pest::instrument {
namespace {

bool calls_library(const Instruction& instruction, std::initializer_list<StringRef> names) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    const Function* const callee = call != nullptr ? call->getCalledFunction() : nullptr;
    return callee != nullptr && callee->isDeclaration() && is_contained(names, callee->getName());
}

Align binding(MaybeAlign claimed) { return claimed.valueOrOne() >= binding_alignment ? *claimed : Align(); }

} // namespace

bool is_step(const Instruction& instruction) { return calls_library(instruction, {step_placeholder}); }

bool is_access_check(const Instruction& instruction) { return calls_library(instruction, {access_check}); }

bool is_pointer_difference(const User* user) {
    return Operator::getOpcode(user) == Instruction::Sub &&
           all_of(user->operands(), [](const Use& operand) { return isa<PtrToIntOperator>(operand); });
}

bool is_fixed_local(const Value& value) {
    const auto* local = dyn_cast<AllocaInst>(&value);
    return local != nullptr && local->isStaticAlloca();
}

bool only_computes(const Instruction& instruction) {
    if (isa<PtrToIntInst>(instruction))
        return all_of(instruction.users(), is_pointer_difference);
    if (const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction))
        return intrinsic->doesNotAccessMemory() && intrinsic->getCalledFunction()->isSpeculatable() &&
               !intrinsic->getCalledFunction()->isTargetIntrinsic() && !intrinsic->getType()->isPointerTy();
    return isa<UnaryOperator, BinaryOperator, CastInst, CmpInst, SelectInst, GetElementPtrInst, FreezeInst,
               ExtractValueInst, InsertValueInst, ExtractElementInst, InsertElementInst, ShuffleVectorInst,
               PHINode, BranchInst, SwitchInst>(instruction) ||
           is_step(instruction);
}

Value* base_of(const Value* pointer) {
    SmallVector<const Value*> bases;
    getUnderlyingObjects(pointer, bases, nullptr, 0);
    const bool known =
        bases.size() == 1 && (isa<Argument, GlobalVariable>(bases[0]) || is_fixed_local(*bases[0]));
    return known ? const_cast<Value*>(bases[0]) : nullptr;
}

std::uint64_t extent_of(const Value* base) {
    if (const auto* local = dyn_cast_or_null<AllocaInst>(base))
        return *local->getAllocationSize(local->getDataLayout());
    if (const auto* global = dyn_cast_or_null<GlobalVariable>(base))
        return global->getValueType()->isSized() && !global->isThreadLocal()
                   ? global->getDataLayout().getTypeAllocSize(global->getValueType()).getFixedValue()
                   : 0;
    const auto* argument = dyn_cast_or_null<Argument>(base);
    if (argument == nullptr)
        return 0;
    if (Type* held = argument->getPointeeInMemoryValueType())
        return argument->getParent()->getDataLayout().getTypeAllocSize(held);
    return std::max(argument->getDereferenceableBytes(), argument->getDereferenceableOrNullBytes());
}

bool has_certain_extent(const Value* base) {
    if (const auto* global = dyn_cast_or_null<GlobalVariable>(base))
        return !global->isDeclaration() || global->getName().starts_with("__pest_");
    return base != nullptr && is_fixed_local(*base);
}

SmallVector<Access, 2> accesses_of(const Instruction& instruction) {
    return instruction.isVolatile() || instruction.isAtomic() ? SmallVector<Access, 2>()
                                                              : accesses_of_any_kind(instruction);
}

SmallVector<Access, 2> accesses_of_any_kind(const Instruction& instruction) {
    const auto operand = [&](unsigned number) { return instruction.getOperand(number); };
    const auto size_of = [&](const Value* value) {
        return ConstantInt::get(Type::getInt64Ty(value->getContext()),
                                instruction.getDataLayout().getTypeStoreSize(value->getType()));
    };
    if (const auto* load = dyn_cast<LoadInst>(&instruction))
        return {{operand(0), size_of(load), false, binding(load->getAlign())}};
    if (const auto* store = dyn_cast<StoreInst>(&instruction))
        return {{operand(1), size_of(operand(0)), true, binding(store->getAlign())}};
    if (const auto* fill = dyn_cast<MemSetInst>(&instruction))
        return {{operand(0), operand(2), true, binding(fill->getDestAlign())}};
    if (const auto* copy = dyn_cast<MemTransferInst>(&instruction))
        return {{operand(0), operand(2), true, binding(copy->getDestAlign())},
                {operand(1), operand(2), false, binding(copy->getSourceAlign())}};
    if (is_access_check(instruction))
        return {{operand(0), operand(1), false,
                 binding(MaybeAlign(cast<ConstantInt>(operand(2))->getZExtValue()))}};
    // Old C may declare these as it likes.
    if (!calls_library(instruction, {"memcmp", "bcmp", "memchr"}) || instruction.getNumOperands() != 4 ||
        !operand(0)->getType()->isPointerTy() || !operand(2)->getType()->isIntegerTy(64))
        return {};
    if (calls_library(instruction, {"memchr"}))
        return {{operand(0), operand(2), false}};
    if (operand(1)->getType()->isPointerTy())
        return {{operand(0), operand(2), false}, {operand(1), operand(2), false}};
    return {};
}

std::optional<Writes::Pointers> Writes::of(const Instruction& instruction) {
    Pointers pointers;
    if (const auto accesses = accesses_of(instruction); !accesses.empty()) {
        for (const Access& access : accesses)
            if (access.writes)
                pointers.push_back(access.pointer);
        return pointers;
    }
    if (only_computes(instruction) || calls_library(instruction, {"strlen"}))
        return pointers;
    const auto* call = dyn_cast<CallBase>(&instruction);
    if (call == nullptr)
        return instruction.mayWriteToMemory() ? std::nullopt : std::optional(pointers);
    if (call->isLifetimeStartOrEnd())
        return Pointers{call->getArgOperand(1)};
    const Function* const callee = call->getCalledFunction();
    const auto arguments = callee != nullptr ? arguments_written(*callee) : std::nullopt;
    if (!arguments)
        return std::nullopt;
    for (const Value* argument : *arguments)
        pointers.push_back(call->getArgOperand(cast<Argument>(argument)->getArgNo()));
    return pointers;
}

std::optional<Writes::Pointers> Writes::arguments_written(const Function& function) {
    if (function.isDeclaration() || function.isInterposable() || is_opaque(function))
        return std::nullopt;
    if (const auto [known, added] = known_.try_emplace(&function); !added)
        return known->second;
    Pointers arguments;
    for (const Instruction& instruction : instructions(function)) {
        if (const auto* call = dyn_cast<CallInst>(&instruction); call != nullptr && call->doesNotReturn())
            continue;
        const auto pointers = of(instruction);
        if (!pointers)
            return std::nullopt;
        for (const Value* pointer : *pointers) {
            const Value* const base = base_of(pointer);
            if (base == nullptr || isa<GlobalVariable>(base))
                return std::nullopt;
            if (const auto* argument = dyn_cast<Argument>(base);
                argument != nullptr && !argument->hasByValAttr() && !is_contained(arguments, base))
                arguments.push_back(base);
        }
    }
    return known_[&function] = arguments;
}

} // namespace pest::instrument
