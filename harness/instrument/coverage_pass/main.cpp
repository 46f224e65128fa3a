// The compiler plugin behind line and branch coverage. It adds no loop and no call, so steps stay as they
// were. The code must be compiled with line tables, which it removes.
#include "instrument/clang_output.hpp"
#include "instrument/coverage_pass/protocol.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <map>

using namespace llvm;
using namespace pest::instrument;

namespace {

// Passed when `place` is reached; for a branch, only if `condition` then has the given value.
struct Point {
    std::string name;
    Instruction* place;
    Value* condition = nullptr;
    SmallVector<ConstantInt*, 1> values;
    bool none_of_values = false; // a switch's default
};

// Without the clean-ups that only an exception runs, but with the handlers.
SetVector<BasicBlock*> written_blocks(Function& function) {
    const auto begins_handler = [](const Instruction& instruction) {
        const auto* call = dyn_cast<CallBase>(&instruction);
        return call != nullptr && call->getCalledOperand()->getName() == "__cxa_begin_catch";
    };
    SetVector<BasicBlock*> blocks;
    for (BasicBlock& block : function)
        if (block.isEntryBlock() || any_of(block, begins_handler))
            blocks.insert(&block);
    for (std::size_t next = 0; next < blocks.size(); ++next)
        for (BasicBlock* successor : successors(blocks[next]))
            if (!successor->isLandingPad())
                blocks.insert(successor);
    return blocks;
}

std::string line_of(const DebugLoc& place) {
    return place->getFilename().str() + ':' + std::to_string(place.getLine());
}

class PointFinder {
  public:
    PointFinder(Function& function, std::vector<Point>& points) : points_(points) {
        const std::set<const Value*> added = step_checks(function);
        for (BasicBlock* block : written_blocks(function)) {
            std::set<std::string> lines;
            for (Instruction& instruction : *block) {
                if (auto* join = dyn_cast<PHINode>(&instruction))
                    add_last_operands(*join);
                else if (is_written(instruction) && instruction.getDebugLoc().getLine() != 0 &&
                         !added.contains(&instruction) && !is_bookkeeping(instruction))
                    add(instruction, lines);
            }
        }
    }

  private:
    static bool is_bookkeeping(const Instruction& instruction) {
        const Value* const read = isa<SwitchInst>(instruction) ? instruction.getOperand(0) : &instruction;
        return instruction.isLifetimeStartOrEnd() || isa<UnreachableInst, LandingPadInst>(instruction) ||
               is_jump_slot(getLoadStorePointerOperand(read));
    }

    void add(Instruction& instruction, std::set<std::string>& lines_of_block) {
        if (const std::string line = line_of(instruction.getDebugLoc()); lines_of_block.insert(line).second)
            points_.push_back({'L' + line, &instruction});
        if (auto* choice = dyn_cast<SwitchInst>(&instruction))
            add_cases(*choice);
        else if (const auto* branch = dyn_cast<BranchInst>(&instruction);
                 isa<SelectInst>(instruction) || (branch != nullptr && branch->isConditional()))
            add_condition(instruction.getOperand(0), instruction, instruction.getDebugLoc());
    }

    // Where && or || gives a value, no branch tests its last operand.
    void add_last_operands(PHINode& join) {
        for (const Use& operand : join.incoming_values())
            if (const auto* made = dyn_cast<Instruction>(operand); made != nullptr && is_written(*made))
                add_condition(operand, *join.getIncomingBlock(operand)->getTerminator(), made->getDebugLoc());
    }

    std::string new_branch_name(const DebugLoc& where) {
        const std::string place = line_of(where) + ':' + std::to_string(where.getCol());
        return 'B' + place + ':' + std::to_string(branches_at_[place]++);
    }

    // A phi's operands are counted in its place, and a bit in memory is a flag of Clang's own.
    void add_condition(Value* condition, Instruction& place, const DebugLoc& where) {
        if (!condition->getType()->isIntegerTy(1) || isa<Constant, PHINode, LoadInst>(condition) ||
            condition == &place)
            return;
        for (const bool outcome : {false, true})
            points_.push_back({new_branch_name(where),
                               &place,
                               condition,
                               {ConstantInt::getBool(place.getContext(), outcome)}});
    }

    void add_cases(SwitchInst& choice) {
        Point fallback{new_branch_name(choice.getDebugLoc()), &choice, choice.getCondition(), {}, true};
        for (const auto& label : choice.cases()) {
            fallback.values.push_back(label.getCaseValue());
            points_.push_back({new_branch_name(choice.getDebugLoc()),
                               &choice,
                               choice.getCondition(),
                               {label.getCaseValue()}});
        }
        points_.push_back(std::move(fallback));
    }

    std::vector<Point>& points_;
    std::map<std::string, unsigned> branches_at_;
};

GlobalVariable* add_section(Module& module, const char* section, Constant* value) {
    auto* const global = new GlobalVariable(module, value->getType(), false, GlobalValue::PrivateLinkage,
                                            value, "__pest_coverage");
    global->setSection(section);
    global->setAlignment(Align(1));
    appendToUsed(module, {global});
    return global;
}

void record(const Point& point, GlobalVariable& covered, std::size_t number) {
    IRBuilder<> code(point.place);
    Value* const flag = code.CreateConstGEP1_64(code.getInt8Ty(), &covered, number);
    Value* passed = code.getInt8(1);
    if (point.condition != nullptr) {
        Value* matches = code.getFalse();
        for (ConstantInt* value : point.values)
            matches = code.CreateOr(code.CreateICmpEQ(point.condition, value), matches);
        if (point.none_of_values)
            matches = code.CreateNot(matches);
        passed = code.CreateOr(code.CreateLoad(code.getInt8Ty(), flag),
                               code.CreateZExt(matches, code.getInt8Ty()));
    }
    code.CreateStore(passed, flag);
}

struct CoveragePass : PassInfoMixin<CoveragePass> {
    static bool isRequired() { return true; }

    static PreservedAnalyses run(Module& module, ModuleAnalysisManager&) {
        std::vector<Point> points;
        for (Function& function : module)
            if (!function.isDeclaration() && is_users(function))
                const PointFinder finder(function, points);
        StripDebugInfo(module);
        std::string names;
        for (const Point& point : points)
            names += point.name + '\0';
        LLVMContext& context = module.getContext();
        add_section(module, PEST_POINTS_SECTION, ConstantDataArray::getString(context, names, false))
            ->setConstant(true);
        GlobalVariable* const covered =
            add_section(module, PEST_COVERED_SECTION,
                        Constant::getNullValue(ArrayType::get(Type::getInt8Ty(context), points.size())));
        for (std::size_t number = 0; number < points.size(); ++number)
            record(points[number], *covered, number);
        return PreservedAnalyses::none();
    }
};

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "pest-coverage", "1", [](PassBuilder& builder) {
                builder.registerPipelineStartEPCallback(
                    [](ModulePassManager& passes, OptimizationLevel) { passes.addPass(CoveragePass()); });
            }};
}
