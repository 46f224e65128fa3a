// The compiler plugin behind white-box feedback. It counts each decision's outcomes in line, and calls the
// probe with the operands only in the cells that ask for them. It adds no loop and calls only __pest_ names,
// so steps stay as they were. The code must be compiled with line tables, which it removes.
#include "instrument/feedback_pass/protocol.hpp"
#include "instrument/feedback_pass/sites.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <pest/feedback.hpp>

namespace pest::feedback {
namespace {
using namespace llvm;

std::string kind_fields(const Decision& decision) {
    using enum Branch::Kind;
    Branch branch;
    if (decision.text) {
        branch.kind = text;
    } else if (isa<SwitchInst>(decision.instruction)) {
        branch.kind = label;
    } else if (const auto* compare = dyn_cast<CmpInst>(decision.instruction);
               compare != nullptr && !compare->getOperand(0)->getType()->isPointerTy()) {
        branch.kind = compare->isEquality() ? equality : order;
        branch.real = compare->isFPPredicate();
        branch.constant = isa<Constant>(compare->getOperand(0)) || isa<Constant>(compare->getOperand(1));
    }
    return " " + std::to_string(static_cast<unsigned>(branch.kind)) + (branch.real ? " 1" : " 0") +
           (branch.constant ? " 1" : " 0");
}

std::string branch_table(Module& module, const Sites& sites) {
    const auto controls = control_dependence(module, sites);
    std::string table = std::to_string(sites.branches) + '\0';
    for (std::size_t i = 0; i < sites.decisions.size(); ++i) {
        const Instruction* instruction = sites.decisions[i].instruction;
        std::string entry = instruction->getDebugLoc()->getFilename().str() + '\0' +
                            std::to_string(instruction->getDebugLoc().getLine()) +
                            kind_fields(sites.decisions[i]);
        for (const unsigned outcome : controls[i])
            entry += " " + std::to_string(outcome);
        const unsigned branches = isa<SwitchInst>(instruction) ? instruction->getNumSuccessors() : 1;
        for (unsigned branch = 0; branch < branches; ++branch)
            table += entry + '\0';
    }
    return table;
}

class Writer {
  public:
    Writer(Module& module, const Sites& sites) : module_(module), code_(module.getContext()) {
        add_section(PEST_BRANCHES_SECTION,
                    ConstantDataArray::getString(module.getContext(), branch_table(module, sites), false), 1)
            ->setConstant(true);
        counts_ = add_section(PEST_COUNTS_SECTION, zeros(8 * sites.branches), 8);
        spreads_ = add_section(PEST_SPREADS_SECTION, zeros(8 * sites.operations.size()), 8);
        branch_hooks_ = add_section(PEST_BRANCH_HOOKS_SECTION, zeros(sites.branches), 1);
        operation_hooks_ = add_section(PEST_OPERATION_HOOKS_SECTION, zeros(sites.operations.size()), 1);
        StripDebugInfo(module);
    }

    void record(const Decision& decision) {
        if (decision.text)
            record_text(*cast<CallBase>(decision.instruction), *decision.text, decision.branch);
        else if (auto* compare = dyn_cast<CmpInst>(decision.instruction))
            record_comparison(*compare, decision.branch);
        else if (auto* choice = dyn_cast<SwitchInst>(decision.instruction))
            record_switch(*choice, decision.branch);
        else
            record_flag(*cast<BranchInst>(decision.instruction), decision.branch);
    }

    void record_operation(Instruction& operation, std::size_t number) {
        auto* const indirect = dyn_cast<CallBase>(&operation);
        code_.SetInsertPoint(indirect != nullptr ? indirect : operation.getNextNode());
        only_if_wanted(operation_hooks_, number);
        if (indirect != nullptr)
            return call("__pest_callee",
                        {slot(spreads_, number), widen(indirect->getCalledOperand(), false)});
        Value* value = isa<CastInst, StoreInst>(operation) ? operation.getOperand(0) : &operation;
        call(value->getType()->isFloatingPointTy() ? "__pest_real_result" : "__pest_integer_result",
             {slot(spreads_, number), widen(value, true)});
    }

  private:
    Module& module_;
    IRBuilder<> code_;
    GlobalVariable* counts_;
    GlobalVariable* spreads_;
    GlobalVariable* branch_hooks_;
    GlobalVariable* operation_hooks_;

    Constant* zeros(std::size_t bytes) {
        return Constant::getNullValue(ArrayType::get(code_.getInt8Ty(), bytes));
    }

    GlobalVariable* add_global(Constant* value) {
        return new GlobalVariable(module_, value->getType(), false, GlobalValue::PrivateLinkage, value,
                                  "__pest_feedback");
    }

    GlobalVariable* add_section(const char* section, Constant* value, unsigned alignment) {
        GlobalVariable* global = add_global(value);
        global->setSection(section);
        global->setAlignment(Align(alignment));
        appendToUsed(module_, {global});
        return global;
    }

    Value* slot(GlobalVariable* words, std::size_t number) {
        return code_.CreateConstGEP1_64(code_.getInt64Ty(), words, number);
    }

    void count(unsigned branch, Value* outcome) {
        Type* type = code_.getInt32Ty();
        Value* place = code_.CreateGEP(type, slot(counts_, branch), code_.CreateZExt(outcome, type));
        code_.CreateStore(code_.CreateAdd(code_.CreateLoad(type, place), code_.getInt32(1)), place);
    }

    // Moves on to a new block that runs only if the probe has turned this hook on.
    void only_if_wanted(GlobalVariable* hooks, std::size_t number) {
        Type* byte = code_.getInt8Ty();
        Value* wanted =
            code_.CreateIsNotNull(code_.CreateLoad(byte, code_.CreateConstGEP1_64(byte, hooks, number)));
        code_.SetInsertPoint(
            SplitBlockAndInsertIfThen(wanted, code_.GetInsertPoint(), false,
                                      MDBuilder(module_.getContext()).createUnlikelyBranchWeights()));
    }

    void call(const char* hook, ArrayRef<Value*> arguments) {
        std::vector<Type*> types;
        for (const Value* argument : arguments)
            types.push_back(argument->getType());
        code_
            .CreateCall(module_.getOrInsertFunction(hook, FunctionType::get(code_.getVoidTy(), types, false)),
                        arguments)
            ->setDoesNotThrow();
    }

    Value* widen(Value* value, bool is_signed) {
        if (value->getType()->isFloatingPointTy())
            return code_.CreateFPCast(value, code_.getDoubleTy());
        if (value->getType()->isPointerTy())
            return code_.CreatePtrToInt(value, code_.getInt64Ty());
        return code_.CreateIntCast(value, code_.getInt64Ty(), is_signed);
    }

    Value* form_with(Value* outcome, unsigned form) {
        return code_.CreateOr(code_.CreateZExt(outcome, code_.getInt32Ty()), form);
    }

    void record_flag(BranchInst& branch, unsigned number) {
        code_.SetInsertPoint(&branch);
        count(number, branch.getCondition());
        only_if_wanted(branch_hooks_, number);
        call("__pest_integers", {slot(counts_, number), widen(branch.getCondition(), false),
                                 code_.getInt64(0), form_with(branch.getCondition(), opaque)});
    }

    void record_comparison(CmpInst& compare, unsigned branch) {
        Value* left = compare.getOperand(0);
        Value* right = compare.getOperand(1);
        if (isa<Constant>(left))
            std::swap(left, right);
        const bool real = compare.isFPPredicate();
        const bool equal =
            real ? (compare.getPredicate() & CmpInst::FCMP_OEQ) != 0 : compare.isTrueWhenEqual();
        const unsigned form = (equal ? true_if_equal : 0) | (compare.isUnsigned() ? is_unsigned : 0) |
                              (isa<Constant>(right) ? constant_right : 0) |
                              (left->getType()->isPointerTy() ? opaque : 0);
        code_.SetInsertPoint(compare.getNextNode());
        count(branch, &compare);
        only_if_wanted(branch_hooks_, branch);
        if (isa<ConstantPointerNull>(right))
            left = code_.CreateZExt(code_.CreateIsNotNull(left), code_.getInt64Ty());
        call(real ? "__pest_reals" : "__pest_integers",
             {slot(counts_, branch), widen(left, !compare.isUnsigned()), widen(right, !compare.isUnsigned()),
              form_with(&compare, form)});
    }

    // The pointer and the size. libstdc++ keeps a string's pointer first, and a view's size first.
    std::pair<Value*, Value*> read_text(const TextOperand& text) {
        using Layout = TextOperand::Layout;
        if (text.layout == Layout::sized)
            return {text.pointer, text.size};
        StringRef literal;
        if (text.layout == Layout::c_string)
            return {text.pointer, code_.getInt64(getConstantStringInfo(text.pointer, literal) ? literal.size()
                                                                                              : until_nul)};
        const auto field = [&](Type* type, bool second) {
            return code_.CreateLoad(type, code_.CreateConstGEP1_64(type, text.pointer, second ? 1 : 0));
        };
        return {field(code_.getPtrTy(), text.layout == Layout::view_object),
                field(code_.getInt64Ty(), text.layout == Layout::string_object)};
    }

    // A block of its own on an edge, even where several edges join the same two blocks.
    Instruction* on_edge(Instruction& terminator, unsigned successor) {
        BasicBlock* target = terminator.getSuccessor(successor);
        BasicBlock* middle = BasicBlock::Create(module_.getContext(), "", target->getParent(), target);
        for (PHINode& phi : target->phis())
            phi.setIncomingBlock(phi.getBasicBlockIndex(terminator.getParent()), middle);
        terminator.setSuccessor(successor, middle);
        return BranchInst::Create(target, middle);
    }

    void record_text(CallBase& comparison, TextComparison text, unsigned branch) {
        if (isa<Constant>(text.left.pointer) && !text.prefix)
            std::swap(text.left, text.right);
        code_.SetInsertPoint(isa<InvokeInst>(comparison) ? on_edge(comparison, 0) : comparison.getNextNode());
        Value* equal =
            text.zero_if_equal ? code_.CreateIsNull(&comparison) : code_.CreateIsNotNull(&comparison);
        count(branch, equal);
        only_if_wanted(branch_hooks_, branch);
        const auto [left, left_size] = read_text(text.left);
        const auto [right, right_size] = read_text(text.right);
        const unsigned form = (text.prefix ? prefix : 0) | (isa<Constant>(right) ? constant_right : 0);
        call("__pest_texts",
             {slot(counts_, branch), left, left_size, right, right_size,
              text.limit != nullptr ? text.limit : code_.getInt64(until_nul), form_with(equal, form)});
    }

    void record_switch(SwitchInst& choice, unsigned first) {
        const unsigned cases = choice.getNumCases();
        std::vector<std::uint64_t> labels;
        for (const auto& label : choice.cases())
            labels.push_back(label.getCaseValue()->getValue().sextOrTrunc(64).getZExtValue());
        GlobalVariable* table = add_global(ConstantDataArray::get(module_.getContext(), labels));
        table->setConstant(true);
        code_.SetInsertPoint(&choice);
        only_if_wanted(branch_hooks_, first);
        call("__pest_switch",
             {slot(counts_, first), widen(choice.getCondition(), true), table, code_.getInt32(cases)});
        for (unsigned i = 0; i <= cases; ++i) {
            code_.SetInsertPoint(on_edge(choice, (i + 1) % (cases + 1)));
            count(first + i, code_.getTrue());
        }
    }
};

struct FeedbackPass : PassInfoMixin<FeedbackPass> {
    static bool isRequired() { return true; }

    static PreservedAnalyses run(Module& module, ModuleAnalysisManager&) {
        const Sites sites = find_sites(module);
        Writer writer(module, sites);
        for (const Decision& decision : sites.decisions)
            writer.record(decision);
        for (std::size_t i = 0; i < sites.operations.size(); ++i)
            writer.record_operation(*sites.operations[i], i);
        return PreservedAnalyses::none();
    }
};

} // namespace
} // namespace pest::feedback

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "pest-feedback", "1", [](llvm::PassBuilder& builder) {
                builder.registerPipelineStartEPCallback([](llvm::ModulePassManager& passes, auto) {
                    passes.addPass(pest::feedback::FeedbackPass());
                });
            }};
}
