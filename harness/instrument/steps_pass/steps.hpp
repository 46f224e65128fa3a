// A step is first a call to a placeholder, and then the code that counts it. The pruning tool works in
// between.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace pest::instrument {

// void (bool): takes a step and, if told to, stops a cell that has none left.
inline constexpr llvm::StringRef step_placeholder = "__pest_step";

// Holds a file's bitcode, with placeholders and not optimised. The linker drops it.
inline constexpr llvm::StringRef bitcode_section = ".pest_bitcode";

inline bool in_standard_library(const llvm::Function& function) {
    llvm::StringRef name = function.getName();
    if (!name.consume_front("_Z"))
        return false;
    name = name.ltrim("ZNKRO");
    return name.starts_with("S") || name.starts_with("9__gnu_cxx") || function.getName() == "_ZnwmPv";
}

inline bool is_library_class(llvm::Type* type) {
    const auto* const record = llvm::dyn_cast<llvm::StructType>(type);
    return record != nullptr && record->hasName() &&
           (record->getName().contains(".std::") || record->getName().contains(".__gnu_cxx::"));
}

// The size of the object, if the argument is a reference or `this`; otherwise 0.
inline std::uint64_t referred_bytes(const llvm::CallBase& call, unsigned argument) {
    return std::max(call.getParamDereferenceableBytes(argument),
                    call.getParamDereferenceableOrNullBytes(argument));
}

// Splitting the entry block must not leave a fixed-size local behind, outside it. Returns what follows them.
inline llvm::Instruction* hoist_fixed_locals(llvm::Function& function) {
    using namespace llvm;
    BasicBlock& entry = function.getEntryBlock();
    Instruction* const first = &*entry.getFirstNonPHIOrDbgOrAlloca();
    for (Instruction& later : make_early_inc_range(make_range(first->getIterator(), entry.end())))
        if (auto* local = dyn_cast<AllocaInst>(&later); local != nullptr && local->isStaticAlloca())
            local->moveBefore(first);
    return first;
}

// Returns a builder for a cold block that never returns.
inline llvm::IRBuilder<> dead_end_if(llvm::Value* condition, llvm::Instruction* before) {
    llvm::MDNode* const unlikely = llvm::MDBuilder(before->getContext()).createUnlikelyBranchWeights();
    return llvm::IRBuilder<>(llvm::SplitBlockAndInsertIfThen(condition, before, true, unlikely));
}

// Tells the optimiser that the subject's memory is not the counter. Otherwise each step would make it read
// everything again, and could not itself stay in a register through a loop.
inline void set_counter_apart(llvm::Module& module, const llvm::GlobalVariable& counter) {
    using namespace llvm;
    MDBuilder metadata(module.getContext());
    MDNode* const root = metadata.createTBAARoot("pest");
    const auto tag_of = [&](StringRef name) {
        MDNode* const type = metadata.createTBAAScalarTypeNode(name, root);
        return metadata.createTBAAStructTagNode(type, type, 0);
    };
    MDNode* const own = tag_of("steps");
    MDNode* const other = tag_of("subject");
    for (Function& function : module)
        for (Instruction& access : instructions(function))
            if (isa<LoadInst, StoreInst, MemIntrinsic>(access))
                access.setMetadata(LLVMContext::MD_tbaa,
                                   is_contained(access.operands(), &counter) ? own : other);
}

inline void count_placed_steps(llvm::Module& module) {
    using namespace llvm;
    Function* const placeholder = module.getFunction(step_placeholder);
    if (placeholder == nullptr)
        return;
    Type* const word = Type::getInt64Ty(module.getContext());
    auto* const counter = cast<GlobalVariable>(module.getOrInsertGlobal("__pest_steps", word));
    counter->setVisibility(GlobalValue::HiddenVisibility);
    MDNode* const unchecked = MDNode::get(module.getContext(), {});
    for (User* user : make_early_inc_range(placeholder->users())) {
        auto* const step = cast<CallInst>(user);
        IRBuilder<> builder(step);
        LoadInst* const before = builder.CreateLoad(word, counter);
        Value* const left = builder.CreateSub(before, builder.getInt64(1));
        before->setMetadata(LLVMContext::MD_nosanitize, unchecked);
        builder.CreateStore(left, counter)->setMetadata(LLVMContext::MD_nosanitize, unchecked);
        if (cast<Constant>(step->getArgOperand(0))->isOneValue()) {
            CallInst* const stop =
                dead_end_if(builder.CreateIsNeg(left), step)
                    .CreateCall(module.getOrInsertFunction("__pest_out_of_steps", builder.getVoidTy()));
            stop->setDoesNotReturn();
            stop->setDoesNotThrow();
            stop->addFnAttr(Attribute::NoFree);
            stop->addFnAttr(Attribute::Cold);
            stop->setMetadata(LLVMContext::MD_nosanitize, unchecked);
        }
        step->eraseFromParent();
    }
    placeholder->eraseFromParent();
    set_counter_apart(module, *counter);
}

} // namespace pest::instrument
