// Control dependence (Ferrante, Ottenstein and Warren), carried through calls and through the edges that
// the compiler added.
#include "instrument/feedback_pass/sites.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>
#include <set>

namespace pest::feedback {
namespace {
using namespace llvm;

// A block runs because of one of these outcomes, or for the same reasons as one of these blocks.
struct Reasons {
    std::vector<unsigned> outcomes;
    std::vector<const BasicBlock*> blocks;
};

// Clang leaves a scope through one clean-up block, which then switches on a constant that each way out has
// stored. The stores are what decides such an edge.
std::vector<const BasicBlock*> deciders_of(const Edge& edge) {
    std::vector<const BasicBlock*> blocks;
    const auto* choice = dyn_cast<SwitchInst>(edge.first->getTerminator());
    const auto* load = choice != nullptr ? dyn_cast<LoadInst>(choice->getCondition()) : nullptr;
    if (load != nullptr)
        for (const User* user : load->getPointerOperand()->users())
            if (const auto* store = dyn_cast<StoreInst>(user))
                if (const auto* way = dyn_cast<ConstantInt>(store->getValueOperand());
                    way != nullptr && choice->findCaseValue(way)->getSuccessorIndex() == edge.second)
                    blocks.push_back(store->getParent());
    if (blocks.empty())
        blocks.push_back(edge.first);
    return blocks;
}

// While it lasts, the edges to traps and exception handlers lead where the normal ones do. Otherwise all that
// follows a checked operation would depend on the check, and paths would never join again.
class NormalFlow {
  public:
    NormalFlow(Function& function, const Sites& sites) {
        for (BasicBlock& block : function) {
            Instruction* terminator = block.getTerminator();
            if (terminator->getNumSuccessors() != 2 || sites.outcomes.contains({&block, 0}))
                continue;
            for (const unsigned i : {1, 0}) {
                BasicBlock* target = terminator->getSuccessor(i);
                if (target->isLandingPad() || isa<UnreachableInst>(target->getTerminator())) {
                    diverted_.emplace_back(terminator, i, target);
                    terminator->setSuccessor(i, terminator->getSuccessor(1 - i));
                    break;
                }
            }
        }
    }
    NormalFlow(const NormalFlow&) = delete;
    ~NormalFlow() {
        for (const auto& [terminator, successor, target] : diverted_)
            terminator->setSuccessor(successor, target);
    }

  private:
    std::vector<std::tuple<Instruction*, unsigned, BasicBlock*>> diverted_;
};

void add_reasons(Function& function, const Sites& sites, std::map<const BasicBlock*, Reasons>& reasons) {
    const NormalFlow normal(function, sites);
    PostDomTreeBase<BasicBlock> tree;
    tree.recalculate(function);
    const auto give = [&](const BasicBlock* from, const DomTreeNode* end, const Reasons& added) {
        for (const DomTreeNode* node = tree.getNode(from); node != nullptr && node != end;
             node = node->getIDom())
            if (node->getBlock() != nullptr) {
                append_range(reasons[node->getBlock()].outcomes, added.outcomes);
                append_range(reasons[node->getBlock()].blocks, added.blocks);
            }
    };
    Reasons callers;
    for (const User* user : function.users())
        if (const auto* call = dyn_cast<CallBase>(user))
            callers.blocks.push_back(call->getParent());
    give(&function.getEntryBlock(), nullptr, callers);
    for (const BasicBlock& block : function) {
        const Instruction* terminator = block.getTerminator();
        for (unsigned i = 0; i < terminator->getNumSuccessors(); ++i) {
            const auto outcome = sites.outcomes.find({&block, i});
            give(terminator->getSuccessor(i), tree.getNode(&block)->getIDom(),
                 outcome != sites.outcomes.end() ? Reasons{{outcome->second}, {}}
                                                 : Reasons{{}, deciders_of({&block, i})});
        }
    }
}

} // namespace

std::vector<std::vector<unsigned>> control_dependence(llvm::Module& module, const Sites& sites) {
    std::map<const BasicBlock*, Reasons> reasons;
    for (Function& function : module)
        if (!function.isDeclaration())
            add_reasons(function, sites, reasons);

    std::vector<std::vector<unsigned>> controls;
    for (const Decision& decision : sites.decisions) {
        std::set<unsigned> found;
        std::vector<const BasicBlock*> pending{decision.instruction->getParent()};
        std::set<const BasicBlock*> seen{pending.front()};
        while (!pending.empty()) {
            const Reasons& next = reasons[pending.back()];
            pending.pop_back();
            found.insert(next.outcomes.begin(), next.outcomes.end());
            for (const BasicBlock* block : next.blocks)
                if (seen.insert(block).second)
                    pending.push_back(block);
        }
        controls.emplace_back(found.begin(), found.end());
    }
    return controls;
}

} // namespace pest::feedback
