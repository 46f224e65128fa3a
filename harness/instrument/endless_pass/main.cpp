// Ends a loop that provably cannot end, so that it need not use up a budget of a CPU second.
//
// If nothing that a loop's branches depend on changes from one round to the next, every later round goes the
// same way. Such a loop is still given many rounds, since it may be about to crash instead.
#include "instrument/steps_pass/steps.hpp"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>

using namespace llvm;
using namespace pest::instrument;

namespace {

constexpr std::uint64_t idle_rounds_allowed = 1'000'000;
constexpr std::size_t most_writes = 64; // each is compared with each read

// A block that traps, or stops the cell for its steps, is no way out.
bool ends_cell(const BasicBlock* block) {
    return isa<UnreachableInst>(block->getTerminator()) && all_of(*block, [](const Instruction& instruction) {
               const auto* const call = dyn_cast<CallBase>(&instruction);
               return call == nullptr || isa<IntrinsicInst>(call) ||
                      call->getCalledOperand()->getName() == "__pest_out_of_steps";
           });
}

// The values that a loop carries from round to round and that decide its branches, if nothing else does.
class Control {
  public:
    Control(const Loop& loop, AAResults& aliases) : loop_(loop), aliases_(aliases) {}

    std::optional<SmallVector<PHINode*>> state() {
        for (BasicBlock* const block : loop_.blocks()) {
            for (Instruction& instruction : *block) {
                if (isa<CallBase>(instruction) && (!instruction.willReturn() || instruction.mayThrow()))
                    return std::nullopt;
                if (instruction.mayWriteToMemory())
                    writes_.push_back(&instruction);
            }
            if (count_if(successors(block), std::not_fn(ends_cell)) > 1)
                waiting_.push_back(block->getTerminator());
        }
        SmallPtrSet<Instruction*, 32> seen;
        while (!waiting_.empty())
            if (Instruction* const next = waiting_.pop_back_val(); seen.insert(next).second && !follow(*next))
                return std::nullopt;
        return state_;
    }

  private:
    bool follow(Instruction& instruction) {
        if (instruction.mayHaveSideEffects() || isa<AllocaInst>(instruction) ||
            (instruction.mayReadFromMemory() && !reads_steady_memory(instruction)))
            return false;
        if (auto* const merge = dyn_cast<PHINode>(&instruction);
            merge != nullptr && merge->getParent() == loop_.getHeader()) {
            if (!merge->getType()->isIntOrPtrTy() && !merge->getType()->isFloatingPointTy())
                return false;
            state_.push_back(merge);
        }
        for (Value* const operand : instruction.operands())
            if (auto* const source = dyn_cast<Instruction>(operand);
                source != nullptr && loop_.contains(source))
                waiting_.push_back(source);
        return true;
    }

    bool reads_steady_memory(Instruction& read) const {
        const auto* const load = dyn_cast<LoadInst>(&read);
        return writes_.size() <= most_writes && none_of(writes_, [&](Instruction* write) {
                   if (load != nullptr)
                       return isModSet(aliases_.getModRefInfo(write, MemoryLocation::get(load)));
                   const Value* const target = getLoadStorePointerOperand(write);
                   return target == nullptr || target->getName() != "__pest_steps";
               });
    }

    const Loop& loop_;
    AAResults& aliases_;
    SmallVector<Instruction*> writes_;
    SmallVector<Instruction*> waiting_;
    SmallVector<PHINode*> state_;
};

bool always_changes(PHINode* value, const Loop& loop, ScalarEvolution& evolution) {
    const auto* const series =
        evolution.isSCEVable(value->getType()) ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(value)) : nullptr;
    return series != nullptr && series->getLoop() == &loop &&
           evolution.isKnownNonZero(series->getStepRecurrence(evolution));
}

struct Watched {
    BasicBlock* latch;
    BasicBlock* header;
    SmallVector<PHINode*> state;
};

void watch(const Watched& loop) {
    Module& module = *loop.header->getModule();
    BasicBlock* const way_back = SplitEdge(loop.latch, loop.header);
    Instruction* const jump = way_back->getTerminator();
    if (jump->getNumSuccessors() != 1 || jump->getSuccessor(0) != loop.header)
        return;
    IRBuilder<> builder(jump);
    Value* idle = builder.getTrue();
    for (PHINode* const value : loop.state) {
        Type* const bits = value->getType()->isFloatingPointTy()
                               ? builder.getIntNTy(value->getType()->getPrimitiveSizeInBits())
                               : value->getType();
        Value* const next = value->getIncomingValueForBlock(way_back);
        idle = builder.CreateAnd(
            builder.CreateICmpEQ(builder.CreateBitCast(value, bits), builder.CreateBitCast(next, bits)),
            idle);
    }
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(
        idle, jump, false, MDBuilder(module.getContext()).createUnlikelyBranchWeights()));
    auto* const rounds =
        cast<GlobalVariable>(module.getOrInsertGlobal("__pest_idle_rounds", builder.getInt64Ty()));
    rounds->setInitializer(builder.getInt64(0));
    rounds->setLinkage(GlobalValue::InternalLinkage);
    Value* const count =
        builder.CreateAdd(builder.CreateLoad(builder.getInt64Ty(), rounds), builder.getInt64(1));
    builder.CreateStore(count, rounds);
    Value* const too_many = builder.CreateICmpUGT(count, builder.getInt64(idle_rounds_allowed));
    dead_end_if(too_many, &*builder.GetInsertPoint())
        .CreateCall(module.getOrInsertFunction("__pest_endless_loop", builder.getVoidTy()))
        ->setDoesNotThrow();
}

struct EndlessPass : PassInfoMixin<EndlessPass> {
    static PreservedAnalyses run(Function& function, FunctionAnalysisManager& analyses) {
        SmallVector<Watched> watched;
        for (const Loop* const loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
            BasicBlock* const latch = loop->getLoopLatch();
            if (latch == nullptr || !isa<BranchInst>(latch->getTerminator()) ||
                count(successors(latch), loop->getHeader()) != 1)
                continue;
            const auto state = Control(*loop, analyses.getResult<AAManager>(function)).state();
            if (state && none_of(*state, [&](PHINode* value) {
                    return always_changes(value, *loop,
                                          analyses.getResult<ScalarEvolutionAnalysis>(function));
                }))
                watched.push_back({latch, loop->getHeader(), *state});
        }
        for_each(watched, watch);
        return watched.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
    }
};

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "pest-endless", "1", [](PassBuilder& builder) {
                builder.registerOptimizerLastEPCallback([](ModulePassManager& passes, OptimizationLevel) {
                    passes.addPass(createModuleToFunctionPassAdaptor(EndlessPass()));
                });
            }};
}
