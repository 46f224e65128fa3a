#include "instrument/pruning/normal_form.hpp"

#include "instrument/clang_output.hpp"
#include "instrument/pruning/effects.hpp"
#include "instrument/pruning/explicit_checks.hpp"
#include "instrument/pruning/screening.hpp"
#include "instrument/steps_pass/steps.hpp"

#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

namespace pest::instrument {
namespace {

void run_passes(Module& module, const char* passes) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    cantFail(unwrap(LLVMRunPasses(wrap(&module), passes, nullptr, options)));
    LLVMDisposePassBuilderOptions(options);
}

class InliningPlan {
  public:
    explicit InliningPlan(InliningChoices& choices) : choices_(choices) {}

    // How many instructions a call of it becomes.
    unsigned plan(Function& function) {
        constexpr unsigned small = 120;
        if (function.isDeclaration() || function.isInterposable())
            return 1;
        if (const auto [known, added] = sizes_.try_emplace(&function, 0); !added) {
            if (known->second == 0)
                recursive_.insert(&function);
            return std::max(known->second, 1U);
        }
        unsigned size = 0;
        for (Instruction& instruction : instructions(function)) {
            if (is_access_check(instruction))
                continue;
            const auto* call = dyn_cast<CallBase>(&instruction);
            size += call != nullptr && call->getCalledFunction() ? plan(*call->getCalledFunction()) : 1;
        }
        // Clang finds this out only for some, and not for the same ones in every variant.
        if (none_of(instructions(function), [](const Instruction& one) { return one.mayThrow(true); }))
            function.setDoesNotThrow();
        const bool inlined = choices_.try_emplace(common_name(function), size <= small).first->second &&
                             size <= 16 * small && !recursive_.contains(&function) &&
                             !function.hasFnAttribute(Attribute::NoInline) && !is_opaque(function);
        if (inlined)
            function.addFnAttr(Attribute::AlwaysInline);
        return sizes_[&function] = inlined ? size : 1;
    }

  private:
    InliningChoices& choices_;
    DenseMap<const Function*, unsigned> sizes_; // 0 while in progress
    DenseSet<const Function*> recursive_;
};

// What stands for the instruction, or null to keep it.
Value* plainer_form(Instruction& instruction) {
    if (auto* address = dyn_cast<GetElementPtrInst>(&instruction);
        address != nullptr && address->getType()->isPointerTy() &&
        !address->getSourceElementType()->isIntegerTy(8)) {
        IRBuilder<> builder(address);
        return builder.CreatePtrAdd(address->getPointerOperand(),
                                    emitGEPOffset(&builder, address->getDataLayout(), address, true), "",
                                    address->getNoWrapFlags());
    }
    // Searches of a constant string, whose length is known.
    auto* const call = dyn_cast<CallInst>(&instruction);
    const Function* const callee = call != nullptr ? call->getCalledFunction() : nullptr;
    StringRef text;
    if (callee == nullptr || !callee->isDeclaration() ||
        !is_contained({"strlen", "strchr"}, callee->getName()) || call->arg_empty() ||
        !call->getArgOperand(0)->getType()->isPointerTy() ||
        !getConstantStringInfo(call->getArgOperand(0), text, false) || !text.contains('\0'))
        return nullptr;
    if (callee->getName() == "strlen")
        return call->getType()->isIntegerTy() ? ConstantInt::get(call->getType(), text.find('\0')) : nullptr;
    IRBuilder<> builder(call);
    FunctionCallee search = call->getModule()->getOrInsertFunction(
        "memchr", builder.getPtrTy(), builder.getPtrTy(), builder.getInt32Ty(), builder.getInt64Ty());
    const auto* const library = dyn_cast<Function>(search.getCallee());
    if (library == nullptr || !library->isDeclaration() || !call->getType()->isPointerTy() ||
        call->arg_size() != 2 || !call->getArgOperand(1)->getType()->isIntegerTy(32))
        return nullptr;
    return builder.CreateCall(
        search, {call->getArgOperand(0), call->getArgOperand(1), builder.getInt64(text.find('\0') + 1)});
}

void make_plain(Function& function) {
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
        if (Value* plainer = plainer_form(instruction))
            instruction.replaceAllUsesWith(plainer);
        else if (!isa<AssumeInst, NoAliasScopeDeclInst>(instruction))
            continue;
        instruction.eraseFromParent();
    }
}

void arrange_blocks(Function& function) {
    SplitAllCriticalEdges(function);
    for (BasicBlock& block : function)
        if (block.getSinglePredecessor() != nullptr)
            FoldSingleEntryPHINodes(&block);
    hoist_fixed_locals(function);
}

// What screening has let pass, or has put into a fingerprint, is no reason for a pass to drop anything.
void forget_promises(Function& function) {
    if (function.isIntrinsic())
        return;
    for (const auto kind : {Attribute::OptimizeNone, Attribute::AlwaysInline, Attribute::WillReturn})
        function.removeFnAttr(kind);
    for (Instruction& instruction : instructions(function)) {
        instruction.dropUnknownNonDebugMetadata({LLVMContext::MD_prof});
        if (auto* call = dyn_cast<CallBase>(&instruction)) {
            call->removeFnAttr(Attribute::WillReturn);
            call->removeFnAttr(Attribute::AlwaysInline);
        }
    }
}

// A check keeps a local in memory, and a local that becomes a value may prove more checks.
void promote_locals(Module& module) {
    for (bool dropped = true; std::exchange(dropped, false);) {
        run_passes(module, "function(sroa)");
        for (Function& function : module)
            dropped = drop_proven_checks(function) || dropped;
    }
}

// Takes the jump after `note` straight past the ends of scopes at which there is nothing to do.
void shorten_jump(StoreInst& note) {
    auto* const jump = dyn_cast<BranchInst>(note.getNextNode());
    for (SmallPtrSet<BasicBlock*, 8> seen; jump != nullptr && jump->isUnconditional();) {
        BasicBlock* const block = jump->getSuccessor(0);
        BasicBlock* next = block->size() == 1 ? block->getSingleSuccessor() : nullptr;
        if (auto* choice = dyn_cast<SwitchInst>(block->getTerminator());
            choice != nullptr && block->size() == 2 && choice->getCondition() == &block->front() &&
            getLoadStorePointerOperand(&block->front()) == note.getPointerOperand())
            next = choice->findCaseValue(cast<ConstantInt>(note.getValueOperand()))->getCaseSuccessor();
        if (next == nullptr || !next->phis().empty() || !seen.insert(block).second)
            return;
        jump->setSuccessor(0, next);
    }
}

// One more `return` or `break` changes how Clang leaves each scope around it, which is no change of the
// user's.
void remove_scopes(Function& function) {
    const bool all_locals = in_standard_library(function) || function.getName().contains("__pest_");
    SmallVector<AllocaInst*> promoted;
    SmallVector<StoreInst*> notes;
    for (Instruction& local : function.front()) {
        if (is_jump_slot(&local))
            for (User* user : local.users())
                if (auto* note = dyn_cast<StoreInst>(user);
                    note != nullptr && isa<ConstantInt>(note->getValueOperand()))
                    notes.push_back(note);
        if (is_fixed_local(local) && (all_locals || is_jump_slot(&local)) &&
            isAllocaPromotable(cast<AllocaInst>(&local)))
            promoted.push_back(cast<AllocaInst>(&local));
    }
    for (Instruction& instruction : make_early_inc_range(instructions(function)))
        if (instruction.isLifetimeStartOrEnd())
            instruction.eraseFromParent();
    for (StoreInst* note : notes)
        shorten_jump(*note);
    EliminateUnreachableBlocks(function);
    DominatorTree dominators(function);
    PromoteMemToReg(promoted, dominators);
    for (BasicBlock& block : function)
        ConstantFoldTerminator(&block);
    EliminateUnreachableBlocks(function);
    for (BasicBlock& block : make_early_inc_range(function))
        MergeBlockIntoPredecessor(&block);
}

} // namespace

void make_literal(Module& module, bool whole_program) {
    for (GlobalObject& global : module.global_objects())
        if (whole_program && !global.isDeclaration() &&
            (global.hasExternalLinkage() || global.hasCommonLinkage()) &&
            !global.getName().contains("__pest_") && global.getName() != "main")
            global.setLinkage(GlobalValue::InternalLinkage);
    run_passes(module, "function(lower-expect,lower-constant-intrinsics)");
    for (Function& function : module) {
        forget_promises(function);
        if (function.isDeclaration())
            continue;
        remove_scopes(function);
        make_plain(function);
        arrange_blocks(function);
    }
}

std::string common_name(const GlobalValue& global) {
    std::string name = global.getName().str();
    if (name.starts_with("_GLOBAL__sub_I_")) // the file's name follows
        return "_GLOBAL__sub_I_";
    if (name == "bug" || name.starts_with("bug."))
        name.replace(0, 3, "oracle");
    for (std::size_t at = name.find("3bug"); at != name.npos; at = name.find("3bug"))
        name.replace(at, 4, "6oracle");
    return name;
}

InliningChoices normalise(Module& module, InliningChoices of_oracle) {
    if (Function* step = module.getFunction(step_placeholder))
        step->setOnlyAccessesInaccessibleMemory();
    for (Function& function : module) {
        forget_promises(function);
        if (!function.isDeclaration())
            add_explicit_checks(function);
    }
    promote_locals(module);
    run_passes(module, "function(lower-expect,early-cse,simplifycfg)");
    InliningPlan inlining(of_oracle);
    for (Function& function : module)
        inlining.plan(function);
    run_passes(module, "always-inline,globaldce");
    promote_locals(module);
    for_each(module, make_plain);
    run_passes(module, "function(early-cse,lower-constant-intrinsics,simplifycfg)");
    promote_locals(module);
    run_passes(module, "function(early-cse,adce,simplifycfg),globaldce,constmerge");
    for (Function& function : module) {
        function.removeFnAttr(Attribute::AlwaysInline);
        drop_repeated_checks(function);
        if (!function.isDeclaration())
            arrange_blocks(function);
    }
    return of_oracle;
}

} // namespace pest::instrument
