#include "instrument/memory_pass/memory.hpp"
#include "instrument/steps_pass/steps.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

namespace pest::instrument {
namespace {

// A structure's padding is an array of bytes too, but only a packed one has that.
bool has_array(Type* type) {
    const auto* const record = dyn_cast<StructType>(type);
    if (record == nullptr || is_library_class(type))
        return type->isArrayTy();
    return any_of(record->elements().drop_back(record->isPacked() && record->getNumElements() != 0 ? 1 : 0),
                  has_array);
}

class Object {
  public:
    Object(Type* type, const DataLayout& layout)
        : layout_(layout), bytes_(layout.getTypeAllocSize(type)), array_(has_array(type)),
          record_(type->isStructTy()) {}

    // Hiding a C++ object that is only handed from method to method would cost the optimiser a lot, for no
    // gain.
    bool needs_hiding(const Use& use) const {
        const Function& function = *cast<Instruction>(use.getUser())->getFunction();
        const bool cpp = function.getName().starts_with("_Z");
        if (in_standard_library(function) || function.getName().contains("__pest_") ||
            (cpp && record_ && !array_))
            return false;
        return !stays_inside(use, bytes_, cpp && !array_);
    }

  private:
    // Whether all that `use` leads to is within `room` bytes, or has a check of its own.
    bool stays_inside(const Use& use, std::uint64_t room, bool may_be_captured) const {
        User* const user = use.getUser();
        if (isa<LoadInst>(user) ||
            (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex()))
            return layout_.getTypeStoreSize(getLoadStoreType(user)) <= room;
        if (auto* const store = dyn_cast<StoreInst>(user)) // as a lambda's capture by reference does
            return may_be_captured && !isa<AllocaInst>(store->getPointerOperand());
        if (auto* const step = dyn_cast<GetElementPtrInst>(user)) {
            const std::optional<std::uint64_t> left = room_after(*step, room);
            return left && all_of(step->uses(), [&](const Use& next) {
                       return stays_inside(next, *left, may_be_captured);
                   });
        }
        if (auto* const copy = dyn_cast<MemIntrinsic>(user)) {
            const auto* const length = dyn_cast<ConstantInt>(copy->getLength());
            return length != nullptr && length->getZExtValue() <= room;
        }
        if (auto* const call = dyn_cast<CallBase>(user); call != nullptr && call->isArgOperand(&use)) {
            const unsigned number = call->getArgOperandNo(&use);
            const bool reference = referred_bytes(*call, number) != 0 || call->isByValArgument(number) ||
                                   call->paramHasAttr(number, Attribute::StructRet);
            const Function* const callee = call->getCalledFunction();
            return reference || isa<IntrinsicInst>(call) || call->isInlineAsm() ||
                   (callee != nullptr && callee->getName().contains("__pest_"));
        }
        return isa<CmpInst, AtomicRMWInst, AtomicCmpXchgInst>(user);
    }

    // Clang checks an index that is written on an array itself, so such a step ends on one of its elements.
    std::optional<std::uint64_t> room_after(const GetElementPtrInst& step, std::uint64_t room) const {
        if (APInt offset(64, 0); step.accumulateConstantOffset(layout_, offset))
            return offset.ult(room) ? std::optional(room - offset.getZExtValue()) : std::nullopt;
        const auto* const first = dyn_cast<ConstantInt>(step.getOperand(1));
        if (first == nullptr || !first->isZero() ||
            layout_.getTypeAllocSize(step.getSourceElementType()) > room)
            return std::nullopt;
        return layout_.getTypeAllocSize(step.getResultElementType());
    }

    const DataLayout& layout_;
    std::uint64_t bytes_;
    bool array_;
    bool record_;
};

void hide(Use& use) {
    auto* const user = cast<Instruction>(use.getUser());
    auto* const merge = dyn_cast<PHINode>(user);
    if (merge != nullptr && count(merge->blocks(), merge->getIncomingBlock(use)) > 1)
        return;
    IRBuilder<> builder(merge != nullptr ? merge->getIncomingBlock(use)->getTerminator() : user);
    Type* const pointer = use->getType();
    CallInst* const hidden = builder.CreateCall(
        InlineAsm::get(FunctionType::get(pointer, {pointer}, false), "", "=r,0", false), use.get());
    hidden->setDoesNotAccessMemory();
    hidden->setDoesNotThrow();
    hidden->addFnAttr(Attribute::WillReturn);
    use.set(hidden);
}

void hide_stray_uses(Value& address, const Object& object) {
    for (Use& use : make_early_inc_range(address.uses()))
        if (isa<Instruction>(use.getUser()) && !cast<Instruction>(use.getUser())->isEHPad() &&
            object.needs_hiding(use))
            hide(use);
}

// The optimiser does much with the text of a string literal, and what the compiler makes is used rightly.
bool is_subjects_variable(const GlobalVariable& global) {
    return !global.isDeclaration() && !global.hasPrivateLinkage() && !global.isThreadLocal() &&
           !global.hasComdat() && !is_pests_own(global) && !global.getName().starts_with("_ZT") &&
           !global.getName().starts_with("_ZGV");
}

} // namespace

void hide_objects(Module& module) {
    const DataLayout& layout = module.getDataLayout();
    for (Function& function : module)
        for (Instruction& instruction : instructions(function))
            if (auto* const local = dyn_cast<AllocaInst>(&instruction))
                hide_stray_uses(*local, Object(local->isArrayAllocation()
                                                   ? ArrayType::get(local->getAllocatedType(), 0)
                                                   : local->getAllocatedType(),
                                               layout));
    for (GlobalVariable& global : module.globals()) {
        if (!is_subjects_variable(global))
            continue;
        convertUsersOfConstantsToInstructions(&global);
        hide_stray_uses(global, Object(global.getValueType(), layout));
    }
}

} // namespace pest::instrument
