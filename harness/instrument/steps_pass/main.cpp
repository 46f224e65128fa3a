// Runs before any optimisation: counts steps, and settles what the optimiser could otherwise decide.
#include "instrument/steps_pass/flow.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace {

// A call into the standard library is free, as it is when the library's code is not inlined.
bool in_standard_library(const Function& function) {
    StringRef name = function.getName();
    if (!name.consume_front("_Z"))
        return false;
    name = name.ltrim("ZNKRO");
    return name.starts_with("S") || name.starts_with("9__gnu_cxx") || function.getName() == "_ZnwmPv";
}

// Returns a builder for a cold block that never returns.
IRBuilder<> dead_end_if(Value* condition, Instruction* before) {
    MDNode* const unlikely = MDBuilder(before->getContext()).createUnlikelyBranchWeights();
    return IRBuilder<>(SplitBlockAndInsertIfThen(condition, before, true, unlikely));
}

void count_step(Instruction* before, bool checked) {
    Module& module = *before->getModule();
    IRBuilder<> builder(before);
    auto* steps = cast<GlobalVariable>(module.getOrInsertGlobal("__pest_steps", builder.getInt64Ty()));
    steps->setVisibility(GlobalValue::HiddenVisibility);
    MDNode* const unchecked = MDNode::get(module.getContext(), {});
    LoadInst* const before_step = builder.CreateLoad(builder.getInt64Ty(), steps);
    Value* const left = builder.CreateSub(before_step, builder.getInt64(1));
    before_step->setMetadata(LLVMContext::MD_nosanitize, unchecked);
    builder.CreateStore(left, steps)->setMetadata(LLVMContext::MD_nosanitize, unchecked);
    if (!checked)
        return;
    CallInst* const stop =
        dead_end_if(builder.CreateIsNeg(left), before)
            .CreateCall(module.getOrInsertFunction("__pest_out_of_steps", builder.getVoidTy()));
    stop->setDoesNotReturn();
    stop->setDoesNotThrow();
    stop->addFnAttr(Attribute::Cold);
}

void count_steps(Function& function) {
    SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
    FindFunctionBackedges(function, back_edges);
    SetVector<Instruction*> places;
    for (const auto& [latch, header] : back_edges)
        places.insert(const_cast<Instruction*>(&*header->getFirstInsertionPt()));
    if (!in_standard_library(function)) {
        // Splitting the entry block must not leave a fixed-size local behind, outside it.
        BasicBlock& entry = function.getEntryBlock();
        Instruction* const first = &*entry.getFirstNonPHIOrDbgOrAlloca();
        for (Instruction& later : make_early_inc_range(make_range(first->getIterator(), entry.end())))
            if (auto* local = dyn_cast<AllocaInst>(&later); local != nullptr && local->isStaticAlloca())
                local->moveBefore(first);
        // A function that calls nothing cannot run on for ever but in its loops, so its own step goes
        // unchecked, and merges with its neighbours once inlined. The worker checks at the cell's end.
        const auto calls = [](const Instruction& one) {
            return isa<CallBase>(one) && !isa<IntrinsicInst>(one);
        };
        count_step(first, any_of(instructions(function), calls));
    }
    for (Instruction* place : places)
        count_step(place, true);
}

// Clang returns through a local that a C function which falls off its end never sets.
void zero_unset_result(ReturnInst& exit) {
    auto* result = dyn_cast_or_null<LoadInst>(exit.getReturnValue());
    auto* local = result != nullptr ? dyn_cast<AllocaInst>(result->getPointerOperand()) : nullptr;
    // A parameter's slot is always set, and AddressSanitizer moves that store to the very start.
    const auto stores_parameter = [](User* user) {
        return isa<StoreInst>(user) && isa<Argument>(user->getOperand(0));
    };
    if (local != nullptr && local->isStaticAlloca() && none_of(local->users(), stores_parameter))
        IRBuilder<>(&*local->getParent()->getFirstNonPHIOrDbgOrAlloca())
            .CreateStore(Constant::getNullValue(local->getAllocatedType()), local);
}

// The processor traps on the least integer divided by -1, but a folded division would not.
void trap_overflow(BinaryOperator& division) {
    auto* type = dyn_cast<IntegerType>(division.getType());
    auto* divisor = dyn_cast<ConstantInt>(division.getOperand(1));
    if (type == nullptr || (divisor != nullptr && !divisor->isMinusOne()))
        return;
    IRBuilder<> builder(&division);
    Value* const least = builder.getInt(APInt::getSignedMinValue(type->getBitWidth()));
    Value* const is_least = builder.CreateICmpEQ(division.getOperand(0), least);
    Value* const by_minus_one = builder.CreateICmpEQ(division.getOperand(1), Constant::getAllOnesValue(type));
    dead_end_if(builder.CreateAnd(is_least, by_minus_one), &division)
        .CreateIntrinsic(Intrinsic::trap, {}, {});
}

void define_behaviour(Function& function) {
    SmallVector<ReturnInst*> exits;
    SmallVector<BinaryOperator*> divisions;
    for (Instruction& instruction : instructions(function)) {
        if (auto* exit = dyn_cast<ReturnInst>(&instruction))
            exits.push_back(exit);
        else if (instruction.getOpcode() == Instruction::SDiv || instruction.getOpcode() == Instruction::SRem)
            divisions.push_back(cast<BinaryOperator>(&instruction));
        else if (auto* call = dyn_cast<CallBase>(&instruction))
            call->removeFnAttr(Attribute::Builtin); // or `new` could be elided, and its memory undefined
    }
    for_each(exits, [](ReturnInst* exit) { zero_unset_result(*exit); });
    for_each(divisions, [](BinaryOperator* division) { trap_overflow(*division); });
}

// Code that calls nothing outside itself can neither see nor change the floating-point state, and its
// worker need not spend time on restoring that.
void note_floating_point_access(Module& module) {
    const auto reaches_out = [](const Instruction& instruction) {
        const auto* call = dyn_cast<CallBase>(&instruction);
        return call != nullptr && call->isInlineAsm();
    };
    const auto may_access = [&](const Function& function) {
        const StringRef name = function.getName();
        if (function.isIntrinsic())
            return function.isTargetIntrinsic() || name.contains("round") || name.contains("et.fp");
        const bool plain =
            name.contains("__pest_") ||
            is_contained<StringRef>({"strlen", "strcmp", "strncmp", "strchr", "memchr", "memcmp"}, name);
        return function.isDeclaration() ? !plain : any_of(instructions(function), reaches_out);
    };
    if (none_of(module, may_access))
        return;
    auto* note = cast<GlobalVariable>(
        module.getOrInsertGlobal("__pest_uses_floating_point_state", Type::getInt8Ty(module.getContext())));
    note->setInitializer(Constant::getNullValue(note->getValueType()));
    note->setConstant(true);
    note->setLinkage(GlobalValue::WeakAnyLinkage);
}

struct StepsPass : PassInfoMixin<StepsPass> {
    static PreservedAnalyses run(Module& module, ModuleAnalysisManager&) {
        for (Function& function : module) {
            if (function.isDeclaration() || function.hasFnAttribute(Attribute::Naked))
                continue;
            define_behaviour(function);
            if (!function.getName().contains("__pest_"))
                count_steps(function);
        }
        note_floating_point_access(module);
        pest::instrument::summarise_flow(module);
        pest::instrument::mark_blocks(module);
        return PreservedAnalyses::none();
    }
    static bool isRequired() { return true; }
};

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "pest-steps", "1", [](PassBuilder& builder) {
                builder.registerPipelineStartEPCallback(
                    [](ModulePassManager& passes, OptimizationLevel) { passes.addPass(StepsPass()); });
            }};
}
