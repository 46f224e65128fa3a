// The nodes that find, read and assign variables, elements and fields.
#include "instrument/metamutant/operators.hpp"
#include "instrument/metamutant/translator.hpp"

#include <bit>

namespace pest::instrument {

using namespace clang;
using tables::Kind;
using tables::Node;
using tables::Op;
using tables::Role;

NodeIndex Translator::variable(const std::string& text, QualType spelled, tables::Type type, Origin origin) {
    auto& variables = made.island.variables;
    const auto slot =
        static_cast<std::size_t>(std::ranges::find(variables, text, &VariablePlan::text) - variables.begin());
    if (slot == variables.size())
        variables.push_back(
            {text, type.kind == Kind::floating, spelled.isNull() ? "" : source_.spelling(spelled)});
    return add({.op = Op::variable, .input = true, .type = type, .value = slot}, origin);
}

// Variables are passed before anything is evaluated, so one that may change meanwhile has to be a leaf.
bool Translator::can_pass(const std::optional<Readable>& variable) const {
    return variable && has_room_for_variable() &&
           (!made.effects || variable->type->isArrayType() || around_.scope.steady(*variable, made.root));
}

bool Translator::addressable(const Expr* lvalue) const {
    if (lvalue->getType().isVolatileQualified() || lvalue->refersToBitField() || !lvalue->isLValue())
        return false;
    if (const auto* group = dyn_cast<ParenExpr>(lvalue))
        return source_.token(group->getLParen()) && addressable(group->getSubExpr());
    if (const auto* star = dyn_cast<UnaryOperator>(lvalue))
        return star->getOpcode() == UO_Deref && source_.token(star->getOperatorLoc()) &&
               usable(star->getSubExpr());
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(lvalue))
        return source_.token(element->getRBracketLoc()) && element->getBase() == element->getLHS() &&
               stepping(element->getBase(), true) && usable(element->getIdx());
    // In a template, another instantiation may have another container.
    if (const auto element = standard_subscript(source_, lvalue))
        return !around_.scope.function->getTemplateInstantiationPattern() && usable(element->index) &&
               (readable(source_, element->container) || addressable(element->container));
    const auto* member = dyn_cast<MemberExpr>(lvalue);
    const auto* field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
    if (!field || field->getType()->isReferenceType() || !source_.token(member->getMemberLoc()))
        return false;
    return member->isArrow() ? usable(member->getBase()) : addressable(member->getBase());
}

NodeIndex Translator::address(const Expr* lvalue) {
    lvalue = lvalue->IgnoreParens();
    if (const auto* star = dyn_cast<UnaryOperator>(lvalue))
        return value(star->getSubExpr(), unary_level);
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(lvalue)) {
        const NodeIndex base = value(element->getBase(), unary_level);
        const NodeIndex index = value(element->getIdx(), loosest);
        return add({.op = Op::advance,
                    .type = pointer_type,
                    .a = base,
                    .b = index,
                    .value = *stepping(element->getBase(), true)});
    }
    if (const auto element = standard_subscript(source_, lvalue)) {
        const auto named = readable(source_, element->container);
        const NodeIndex base = !named                    ? address(element->container)
                               : has_room_for_variable() ? variable("&" + named->text, {}, pointer_type, {})
                                                         : leaf(element->container, pointer_type, {}, "&");
        const NodeIndex index = value(element->index, loosest);
        return add({.op = element->op, .type = pointer_type, .a = base, .b = index, .value = element->value});
    }
    const auto* member = llvm::cast<MemberExpr>(lvalue);
    const NodeIndex base =
        member->isArrow() ? value(member->getBase(), unary_level) : address(member->getBase());
    return add({.op = Op::field,
                .type = pointer_type,
                .a = base,
                .value = source_.context().getFieldOffset(member->getMemberDecl()) / 8});
}

NodeIndex Translator::array(const Expr* lvalue) {
    if (const auto named = readable(source_, lvalue); can_pass(named))
        return variable(named->text, named->type, pointer_type, {});
    const auto* literal = dyn_cast<StringLiteral>(lvalue);
    if (literal && literal->getNumConcatenated() == 1 && source_.token(literal->getBeginLoc()) &&
        has_room_for_variable())
        if (const std::string text = source_.text(*source_.bytes(literal)); text.find('\n') == text.npos)
            return variable(text, {}, pointer_type, {literal});
    return addressable(lvalue) ? address(lvalue) : leaf(lvalue, pointer_type, {});
}

NodeIndex Translator::read(const Expr* lvalue, Origin origin) {
    if (const auto* group = dyn_cast<ParenExpr>(lvalue);
        group && source_.token(group->getLParen()) && source_.bytes(group->getSubExpr()))
        return read(group->getSubExpr(), {nullptr, loosest, origin.tested});
    origin.expression = lvalue;
    const auto named = readable(source_, lvalue);
    if (named)
        around_.scope.learn(*named);
    if (can_pass(named)) {
        made.reads.push_back(lvalue);
        return variable(named->text, named->type, type(lvalue), origin);
    }
    if (const auto* either = dyn_cast<ConditionalOperator>(lvalue))
        if (const auto index = choice(either, origin))
            return *index;
    if (!addressable(lvalue))
        return leaf(lvalue, type(lvalue), origin);
    const std::size_t first = made.island.nodes.size();
    const NodeIndex where = address(lvalue);
    forget_inputs(first);
    return add({.op = Op::load, .input = true, .type = type(lvalue), .a = where}, origin);
}

// The right side comes first, then the target's address, then its old value.
std::optional<NodeIndex> Translator::assignment(const Expr* expression) {
    const Expr* target = assigned_by(expression)->IgnoreParens();
    const auto* binary = dyn_cast<BinaryOperator>(expression);
    const auto* compound = dyn_cast<CompoundAssignOperator>(expression);
    const auto stored = stored_type(source_, target);
    if (!stored || target->getType().isVolatileQualified() || !source_.bytes(target) ||
        !source_.token(expression->getExprLoc()) || (binary && !usable(binary->getRHS())))
        return std::nullopt;
    const auto named = readable(source_, target);
    const bool by_name = can_pass(named);
    const bool computes = compound || !binary;
    const QualType plain = target->getType().getUnqualifiedType();
    const QualType promoted = source_.context().isPromotableIntegerType(plain)
                                  ? source_.context().getPromotedIntegerType(plain)
                                  : plain;
    const auto computed = source_.scalar(compound ? compound->getComputationResultType() : promoted);
    const auto step = computes && stored->kind == Kind::pointer ? stepping(target, false) : tables::Bits{0};
    if (!computed || !step || (!by_name && !target->isOrdinaryOrBitFieldObject()) ||
        (!by_name && target->refersToBitField()))
        return std::nullopt;

    const tables::Bits one = computed->kind == Kind::floating ? std::bit_cast<tables::Bits>(1.0) : 1;
    NodeIndex result = binary ? value(binary->getRHS(), loosest)
                              : add({.op = Op::constant, .type = *computed, .value = one});
    Node store{.op = Op::store, .type = *stored};
    if (by_name) {
        made.island.target = named->text;
        store.c = variable(named->text, named->type, *stored, {});
    } else {
        const std::size_t first = made.island.nodes.size();
        store.b = named                 ? variable("&" + named->text, {}, pointer_type, {})
                  : addressable(target) ? address(target)
                                        : leaf(target, pointer_type, {}, "&");
        forget_inputs(first);
        made.island.nodes[store.b].role = Role::address;
        store.c = add({.op = Op::load, .type = *stored, .a = store.b});
    }
    made.island.nodes[store.c].input = computes;
    if (computes) {
        const bool up = !binary && llvm::cast<UnaryOperator>(expression)->isIncrementOp();
        Op op = binary ? binary_form(binary->getOpcodeStr().drop_back())->op : up ? Op::add : Op::subtract;
        if (stored->kind == Kind::pointer)
            op = op == Op::add ? Op::advance : Op::retreat;
        const NodeIndex old = convert(store.c, *stored, *computed);
        result =
            add({.op = op, .type = *computed, .operand = *computed, .a = old, .b = result, .value = *step},
                {expression});
    }
    store.a = convert(result, computes ? *computed : type(binary->getRHS()), *stored);
    return add(store);
}

} // namespace pest::instrument
