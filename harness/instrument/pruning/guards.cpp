#include "instrument/pruning/guards.hpp"

#include "base/x86_64.hpp"
#include "instrument/pruning/effects.hpp"
#include "instrument/steps_pass/steps.hpp"

using namespace llvm;

namespace pest::instrument {
namespace {

constexpr std::uint64_t usable_stack = 256 << 10;

Value* address_of(IRBuilder<>& builder, std::uint64_t address) {
    return builder.CreateIntToPtr(builder.getInt64(address), builder.getPtrTy());
}

Value* as_number(IRBuilder<>& builder, Value* value) {
    return value->getType()->isPointerTy() ? builder.CreatePtrToInt(value, builder.getInt64Ty())
                                           : builder.CreateZExtOrTrunc(value, builder.getInt64Ty());
}

// compile/pruning_oracle.cpp defines these functions.
Value* ask_probe(IRBuilder<>& builder, StringRef name, ArrayRef<Value*> arguments) {
    const auto types = to_vector(map_range(arguments, [](Value* argument) { return argument->getType(); }));
    FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
        name, FunctionType::get(builder.getInt32Ty(), types, false));
    cast<Function>(callee.getCallee())->setOnlyReadsMemory();
    cast<Function>(callee.getCallee())->setDoesNotThrow();
    // The calls are many and short, so the caller should not have to save its registers.
    cast<Function>(callee.getCallee())->setCallingConv(CallingConv::PreserveMost);
    CallInst* const answer = builder.CreateCall(callee, arguments);
    answer->setCallingConv(CallingConv::PreserveMost);
    return builder.CreateIsNotNull(answer);
}

} // namespace

Value* bits_differ(IRBuilder<>& builder, Value* left, Value* right) {
    Type* const type = left->getType();
    if (type->isStructTy()) {
        Value* any = builder.getFalse();
        for (unsigned part = 0; part < type->getStructNumElements(); ++part)
            any = builder.CreateOr(bits_differ(builder, builder.CreateExtractValue(left, part),
                                               builder.CreateExtractValue(right, part)),
                                   any);
        return any;
    }
    if (!type->isPointerTy() && type->getPrimitiveSizeInBits() == 0)
        return builder.getTrue();
    Type* const bits = type->isPointerTy() ? type : builder.getIntNTy(type->getPrimitiveSizeInBits());
    // A follower that has stopped leaves its values undefined.
    return builder.CreateFreeze(
        builder.CreateICmpNE(builder.CreateBitCast(left, bits), builder.CreateBitCast(right, bits)));
}

Value* would_change_memory(IRBuilder<>& builder, Instruction& write) {
    auto* const store = dyn_cast<StoreInst>(&write);
    if (store == nullptr)
        return builder.getTrue();
    Value* const value = store->getValueOperand();
    return bits_differ(
        builder, builder.CreateAlignedLoad(value->getType(), store->getPointerOperand(), Align()), value);
}

Value* after_narrower_store(IRBuilder<>& builder, StoreInst& store, Value* narrower) {
    Type* const type = store.getValueOperand()->getType();
    const APInt kept =
        APInt::getBitsSetFrom(type->getIntegerBitWidth(), narrower->getType()->getIntegerBitWidth());
    Value* const before =
        builder.CreateFreeze(builder.CreateAlignedLoad(type, store.getPointerOperand(), Align()));
    return builder.CreateOr(builder.CreateAnd(before, kept), builder.CreateZExt(narrower, type));
}

Value* lies_within(IRBuilder<>& builder, Value* pointer, Value* bytes, Value* start, std::uint64_t extent) {
    Value* const offset = pointer == start
                              ? builder.getInt64(0)
                              : builder.CreateSub(as_number(builder, pointer), as_number(builder, start));
    Value* const size = builder.CreateZExt(bytes, builder.getInt64Ty());
    return builder.CreateAnd(builder.CreateICmpULE(offset, builder.CreateSub(builder.getInt64(extent), size)),
                             builder.CreateICmpULE(size, builder.getInt64(extent)));
}

Value* is_aligned(IRBuilder<>& builder, Value* pointer, Align alignment) {
    if (alignment == 1)
        return builder.getTrue();
    return builder.CreateIsNull(builder.CreateAnd(as_number(builder, pointer), alignment.value() - 1));
}

Value* may_touch(IRBuilder<>& builder, Value* pointer, Value* bytes, Value* known_inside) {
    return ask_probe(builder, "__pest_may_touch",
                     {pointer, builder.CreateZExt(bytes, builder.getInt64Ty()),
                      builder.CreateZExt(known_inside, builder.getInt32Ty())});
}

Value* gives_same_in_any_build(IRBuilder<>& builder, const Instruction& original, Instruction& copy) {
    const auto number = [&](unsigned operand) { return as_number(builder, copy.getOperand(operand)); };
    const auto* const comparison = dyn_cast<ICmpInst>(&copy);
    if (is_pointer_difference(&original) ||
        (comparison != nullptr && comparison->isRelational() && copy.getOperand(0)->getType()->isPointerTy()))
        return ask_probe(builder, "__pest_same_distance", {number(0), number(1)});
    if (original.getOpcode() == Instruction::SDiv && original.isExact())
        return builder.CreateIsNull(builder.CreateSRem(copy.getOperand(0), copy.getOperand(1)));
    if (isa<MemCpyInst>(copy)) {
        Value* const distance = builder.CreateBinaryIntrinsic(
            Intrinsic::abs, builder.CreateSub(number(0), number(1)), builder.getFalse());
        return builder.CreateICmpUGE(distance, number(2));
    }
    // The compiler and the processor give a NaN different signs.
    if (!copy.getType()->isFPOrFPVectorTy() || isa<LoadInst, SelectInst>(copy))
        return builder.getTrue();
    Value* const is_number = builder.CreateFCmpORD(&copy, &copy);
    return copy.getType()->isVectorTy() ? builder.CreateAndReduce(is_number) : is_number;
}

bool may_have_ended(const Value& base, const Instruction& use) {
    const auto is_marker = [](const User* user) { return cast<Instruction>(user)->isLifetimeStartOrEnd(); };
    if (!isa<AllocaInst>(base) || none_of(base.users(), is_marker))
        return false;
    SmallVector<const Instruction*> waiting{&use};
    for (DenseSet<const BasicBlock*> seen; !waiting.empty();) {
        const Instruction* at = waiting.pop_back_val();
        const BasicBlock* const block = at->getParent();
        while (at != nullptr && !(is_marker(at) && at->getOperand(1) == &base))
            at = at->getPrevNode();
        if (at != nullptr ? cast<IntrinsicInst>(at)->getIntrinsicID() == Intrinsic::lifetime_end
                          : block->isEntryBlock())
            return true;
        for (const BasicBlock* before : predecessors(block))
            if (at == nullptr && seen.insert(before).second)
                waiting.push_back(before->getTerminator());
    }
    return false;
}

void drop_promises(Instruction& instruction) {
    instruction.dropPoisonGeneratingFlags();
    instruction.dropUnknownNonDebugMetadata();
    if (auto* call = dyn_cast<CallBase>(&instruction))
        call->setAttributes({});
    else if (auto* load = dyn_cast<LoadInst>(&instruction))
        load->setAlignment(Align());
    else if (auto* store = dyn_cast<StoreInst>(&instruction))
        store->setAlignment(Align());
}

void limit_stack(Function& function) {
    const auto calls = [](const Instruction& one) {
        return isa<CallBase>(one) && !isa<IntrinsicInst>(one) &&
               !cast<CallBase>(one).getCalledOperand()->getName().starts_with("__pest_");
    };
    if (function.hasFnAttribute(Attribute::Naked) || none_of(instructions(function), calls))
        return;
    Instruction* const first = &*find_if_not(function.front(), is_fixed_local);
    IRBuilder<> builder(first);
    Value* const deep =
        lies_within(builder, builder.CreateStackSave(), builder.getInt64(0),
                    address_of(builder, worker::stack_address), worker::stack_bytes - usable_stack);
    dead_end_if(deep, first).CreateIntrinsic(Intrinsic::trap, {}, {});
}

} // namespace pest::instrument
