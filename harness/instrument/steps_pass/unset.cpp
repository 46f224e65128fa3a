#include "instrument/steps_pass/unset.hpp"

#include "instrument/steps_pass/steps.hpp"

#include <llvm/Demangle/Demangle.h>

using namespace llvm;

namespace pest::instrument {
namespace {

constexpr unsigned pattern_bytes = 64;

Value* load_pattern(IRBuilder<>& builder, Type* type) {
    Module& module = *builder.GetInsertBlock()->getModule();
    auto* const pattern = cast<GlobalVariable>(
        module.getOrInsertGlobal("__pest_unset", ArrayType::get(builder.getInt8Ty(), pattern_bytes)));
    pattern->setConstant(true);
    pattern->setVisibility(GlobalValue::HiddenVisibility);
    pattern->setAlignment(Align(pattern_bytes));
    // A bool is returned as one bit, but has a byte in memory.
    return type->isIntegerTy(1) ? builder.CreateTrunc(builder.CreateLoad(builder.getInt8Ty(), pattern), type)
                                : builder.CreateLoad(type, pattern);
}

void fill(IRBuilder<>& builder, Value* place, Type* type, Align alignment) {
    const TypeSize bytes = builder.GetInsertBlock()->getDataLayout().getTypeAllocSize(type);
    if (type->isSingleValueType() && bytes <= pattern_bytes)
        builder.CreateAlignedStore(load_pattern(builder, type), place, alignment);
    else
        builder.CreateMemSet(place, load_pattern(builder, builder.getInt8Ty()), bytes, alignment);
}

bool is_automatic_zeroing(const Instruction& instruction) {
    const MDNode* const notes = instruction.getMetadata(LLVMContext::MD_annotation);
    return notes != nullptr &&
           any_of(notes->operands(), [](const MDOperand& note) { return note.equalsStr("auto-init"); });
}

void replace_zeroing(Instruction& zeroing) {
    IRBuilder<> builder(&zeroing);
    if (auto* const block = dyn_cast<MemSetInst>(&zeroing)) {
        block->setValue(load_pattern(builder, builder.getInt8Ty()));
    } else if (auto* const store = dyn_cast<StoreInst>(&zeroing)) {
        fill(builder, store->getPointerOperand(), store->getValueOperand()->getType(), store->getAlign());
        store->eraseFromParent();
    }
}

// Clang returns through a local that a C function which falls off its end never sets.
AllocaInst* result_slot(Instruction& instruction) {
    auto* const exit = dyn_cast<ReturnInst>(&instruction);
    auto* const result = exit != nullptr ? dyn_cast_or_null<LoadInst>(exit->getReturnValue()) : nullptr;
    auto* const local = result != nullptr ? dyn_cast<AllocaInst>(result->getPointerOperand()) : nullptr;
    // Where there is one return, this may be a parameter or a declared variable.
    const auto rules_out = [](User* user) {
        return cast<Instruction>(user)->isLifetimeStartOrEnd() ||
               (isa<StoreInst>(user) && isa<Argument>(user->getOperand(0)));
    };
    return local != nullptr && local->isStaticAlloca() && none_of(local->users(), rules_out) ? local
                                                                                             : nullptr;
}

// Clang zeroes a local where it is declared, and a goto or a switch may jump over that. Such a local has no
// marked lifetime, and cannot be used in the first block.
bool may_be_bypassed(const AllocaInst& local) {
    return local.isStaticAlloca() && !local.use_empty() && none_of(local.users(), [&](const User* user) {
               const auto* const instruction = cast<Instruction>(user);
               return instruction->getParent() == local.getParent() || instruction->isLifetimeStartOrEnd();
           });
}

// Clang does not zero an object that has no name, whose constructor may leave a member unset. Returns that
// call.
CallBase* construction_of_temporary(Instruction& instruction) {
    auto* const call = dyn_cast<CallBase>(&instruction);
    const Function* const callee = call != nullptr ? call->getCalledFunction() : nullptr;
    const auto* const local =
        callee != nullptr && call->arg_size() != 0 ? dyn_cast<AllocaInst>(call->getArgOperand(0)) : nullptr;
    if (local == nullptr || !callee->getName().starts_with("_Z") ||
        is_library_class(local->getAllocatedType()) || any_of(local->users(), [](const User* user) {
            return is_automatic_zeroing(*cast<Instruction>(user));
        }))
        return nullptr;
    // Value-initialisation zeroes the object first, and that has to stand.
    const auto is_written = [](const User* user) { return isa<MemIntrinsic>(user); };
    const std::string mangled = callee->getName().str();
    ItaniumPartialDemangler name;
    const bool constructs = !name.partialDemangle(mangled.c_str()) && name.isCtorOrDtor() &&
                            !callee->getName().ends_with("D1Ev") && !callee->getName().ends_with("D2Ev");
    const bool empty = referred_bytes(*call, 0) <= 1; // and so may share its byte with another member
    return constructs && !empty && none_of(local->users(), is_written) ? call : nullptr;
}

} // namespace

void fill_unset_locals(Function& function) {
    SmallVector<Instruction*> zeroings;
    SmallVector<AllocaInst*> filled_on_entry;
    SmallVector<CallBase*> constructions;
    for (Instruction& instruction : instructions(function)) {
        if (is_automatic_zeroing(instruction))
            zeroings.push_back(&instruction);
        else if (auto* const local = dyn_cast<AllocaInst>(&instruction);
                 local != nullptr && may_be_bypassed(*local))
            filled_on_entry.push_back(local);
        else if (AllocaInst* const result = result_slot(instruction);
                 result != nullptr && !may_be_bypassed(*result))
            filled_on_entry.push_back(result);
        else if (CallBase* const call =
                     in_standard_library(function) ? nullptr : construction_of_temporary(instruction))
            constructions.push_back(call);
        // The pattern is no valid bool or enumerator, which must not be the optimiser's excuse for anything.
        if (isa<LoadInst>(instruction))
            instruction.setMetadata(LLVMContext::MD_range, nullptr);
    }
    for_each(zeroings, [](Instruction* zeroing) { replace_zeroing(*zeroing); });
    for (CallBase* const call : constructions) {
        IRBuilder<> builder(call);
        builder.CreateMemSet(call->getArgOperand(0), load_pattern(builder, builder.getInt8Ty()),
                             referred_bytes(*call, 0), call->getParamAlign(0));
    }
    for (AllocaInst* const local : filled_on_entry) {
        Instruction* const first = &*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
        IRBuilder<> builder(local->comesBefore(first) ? first : local->getNextNode());
        fill(builder, local, local->getAllocatedType(), local->getAlign());
    }
}

} // namespace pest::instrument
