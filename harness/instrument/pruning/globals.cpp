#include "instrument/pruning/globals.hpp"

#include "instrument/pruning/normal_form.hpp"
#include "instrument/pruning/screening.hpp"

#include <llvm/IR/Operator.h>

using namespace llvm;

namespace pest::instrument {
namespace {

// Known by its content, since its name is a number that shifts when another is added.
bool is_literal(const GlobalValue& global) {
    const auto* variable = dyn_cast<GlobalVariable>(&global);
    return variable != nullptr && variable->isConstant() && variable->hasPrivateLinkage() &&
           variable->hasGlobalUnnamedAddr() && !variable->hasSection();
}

bool may_be_unpaired(const GlobalValue& global) {
    const auto* variable = dyn_cast<GlobalVariable>(&global);
    if (global.isDeclaration() ||
        global.getName() == "__pest_uses_floating_point_state") // a note to the worker
        return true;
    if (variable == nullptr)
        return global.isDiscardableIfUnused();
    return !variable->hasSection() && !variable->isThreadLocal() &&
           (variable->isConstant() ? variable->isDiscardableIfUnused() : variable->hasLocalLinkage());
}

// Each file has named types of its own.
bool same_layout(const Type* own, const Type* other) {
    if (own == other || own->getTypeID() != other->getTypeID() || !own->isAggregateType())
        return own == other;
    if (own->isArrayTy() ? own->getArrayNumElements() != other->getArrayNumElements()
                         : cast<StructType>(own)->isPacked() != cast<StructType>(other)->isPacked())
        return false;
    return std::ranges::equal(own->subtypes(), other->subtypes(), same_layout);
}

bool same_placement(const GlobalValue& own, const GlobalValue& other) {
    const auto placement = [](const GlobalValue& global) {
        const auto* object = dyn_cast<GlobalObject>(&global);
        return std::tuple(global.getThreadLocalMode(), global.getSection(), global.getVisibility(),
                          global.getUnnamedAddr(), global.getAddressSpace(),
                          object != nullptr ? object->getAlign().valueOrOne().value() : 0);
    };
    return placement(own) == placement(other);
}

bool same_promises(const Function& own, const Function& other) {
    return own.doesNotThrow() == other.doesNotThrow() &&
           essence_of(own.getAttributes(), own.getDataLayout()) ==
               essence_of(other.getAttributes(), own.getDataLayout());
}

} // namespace

GlobalPairs::GlobalPairs(Module& oracle, Module& variant) : layout_(oracle.getDataLayout()) {
    StringMap<GlobalValue*> named;
    for (GlobalValue& global : oracle.global_values()) {
        if (is_literal(global))
            literals_.emplace(layout_.getTypeAllocSize(global.getValueType()), cast<GlobalVariable>(&global));
        else
            named[common_name(global)] = &global;
    }
    for (GlobalValue& global : variant.global_values())
        if (GlobalValue* own = is_literal(global) ? nullptr : named.lookup(common_name(global));
            own != nullptr && in_variant_.try_emplace(own, &global).second)
            in_oracle_[&global] = own;

    // What points to something unpaired is so in turn.
    for (bool settled = false; !std::exchange(settled, true);) {
        literal_in_oracle_.clear();
        for (const GlobalValue& global : variant.global_values()) {
            if (const GlobalValue* own = in_oracle_.lookup(&global);
                own != nullptr && !same_start(*own, global)) {
                in_variant_.erase(own);
                in_oracle_.erase(&global);
                settled = false;
            }
        }
    }
    for (GlobalValue& global : variant.global_values()) {
        if (GlobalValue* own = in_oracle(global))
            in_variant_[own] = &global;
        else
            comparable_ = comparable_ && may_be_unpaired(global);
    }
    for (const GlobalValue& global : oracle.global_values())
        comparable_ = comparable_ && (in_variant(global) != nullptr || may_be_unpaired(global));
}

GlobalValue* GlobalPairs::in_variant(const GlobalValue& of_oracle) const {
    return in_variant_.lookup(&of_oracle);
}

GlobalValue* GlobalPairs::in_oracle(const GlobalValue& of_variant) const {
    if (!is_literal(of_variant))
        return in_oracle_.lookup(&of_variant);
    if (const auto [known, added] = literal_in_oracle_.try_emplace(&of_variant); !added)
        return known->second;
    const auto [first, end] = literals_.equal_range(layout_.getTypeAllocSize(of_variant.getValueType()));
    for (const auto& [size, literal] : make_range(first, end))
        if (same_start(*literal, of_variant))
            return literal_in_oracle_[&of_variant] = literal;
    return nullptr;
}

bool GlobalPairs::same_start(const GlobalValue& of_oracle, const GlobalValue& of_variant) const {
    if (of_oracle.getValueID() != of_variant.getValueID() ||
        of_oracle.getLinkage() != of_variant.getLinkage() ||
        of_oracle.isDeclaration() != of_variant.isDeclaration() || !same_placement(of_oracle, of_variant))
        return false;
    if (isa<Function>(of_oracle) && of_oracle.isDeclaration())
        return same_promises(cast<Function>(of_oracle), cast<Function>(of_variant));
    const auto* variable = dyn_cast<GlobalVariable>(&of_oracle);
    if (variable != nullptr && variable->isConstant() != cast<GlobalVariable>(of_variant).isConstant())
        return false;
    return isa<Function>(of_oracle) || of_oracle.isDeclaration() ||
           same(*cast<Constant>(of_oracle.getOperand(0)), *cast<Constant>(of_variant.getOperand(0)));
}

bool GlobalPairs::same(const Constant& of_oracle, const Constant& of_variant) const {
    if (&of_oracle == &of_variant)
        return true;
    if (const auto* global = dyn_cast<GlobalValue>(&of_variant))
        return in_oracle(*global) == &of_oracle;
    if (of_oracle.getValueID() != of_variant.getValueID())
        return false;
    if (isa<ConstantAggregateZero, UndefValue>(of_oracle))
        return layout_.getTypeAllocSize(of_oracle.getType()) ==
               layout_.getTypeAllocSize(of_variant.getType());
    if (!isa<ConstantAggregate, ConstantExpr>(of_oracle) ||
        !same_layout(of_oracle.getType(), of_variant.getType()) ||
        Operator::getOpcode(&of_oracle) != Operator::getOpcode(&of_variant))
        return false;
    if (const auto* address = dyn_cast<GEPOperator>(&of_oracle)) {
        const auto& other = cast<GEPOperator>(of_variant);
        APInt offset(64, 0);
        APInt other_offset(64, 0);
        return address->accumulateConstantOffset(layout_, offset) &&
               other.accumulateConstantOffset(layout_, other_offset) && offset == other_offset &&
               same(*cast<Constant>(address->getPointerOperand()),
                    *cast<Constant>(other.getPointerOperand()));
    }
    return std::ranges::equal(
        of_oracle.operands(), of_variant.operands(),
        [&](const Use& own, const Use& other) { return same(*cast<Constant>(own), *cast<Constant>(other)); });
}

} // namespace pest::instrument
