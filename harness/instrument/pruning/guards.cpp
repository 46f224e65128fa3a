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
    const auto number = [&](Value* address) { return builder.CreatePtrToInt(address, builder.getInt64Ty()); };
    Value* const offset =
        pointer == start ? builder.getInt64(0) : builder.CreateSub(number(pointer), number(start));
    Value* const size = builder.CreateZExt(bytes, builder.getInt64Ty());
    return builder.CreateAnd(builder.CreateICmpULE(offset, builder.CreateSub(builder.getInt64(extent), size)),
                             builder.CreateICmpULE(size, builder.getInt64(extent)));
}

Value* lies_in_heap_or_test(IRBuilder<>& builder, Value* pointer, Value* bytes) {
    return builder.CreateOr(
        lies_within(builder, pointer, bytes, address_of(builder, worker::heap_address), worker::gibibyte),
        lies_within(builder, pointer, bytes, address_of(builder, worker::input_address),
                    worker::input_bytes));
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
        return isa<CallBase>(one) && !isa<IntrinsicInst>(one) && !is_step(one);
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
