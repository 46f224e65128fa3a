// The nodes of operators, conversions, constants and pure calls.
#include "instrument/metamutant/operators.hpp"
#include "instrument/metamutant/translator.hpp"

namespace pest::instrument {

using namespace clang;
using tables::Kind;
using tables::no_node;
using tables::Node;
using tables::Op;
using tables::Role;

namespace {

constexpr std::size_t max_island_nodes = 4096;

bool is_conversion(CastKind kind) {
    return llvm::is_contained({CK_IntegralCast, CK_IntegralToBoolean, CK_IntegralToFloating, CK_FloatingCast,
                               CK_FloatingToIntegral, CK_FloatingToBoolean, CK_PointerToBoolean, CK_NoOp,
                               CK_BitCast},
                              kind);
}

} // namespace

NodeIndex Translator::add(Node node, Origin origin) {
    auto& nodes = made.island.nodes;
    const auto index = static_cast<NodeIndex>(nodes.size());
    for (const NodeIndex child : {node.a, node.b, node.c})
        if (child != no_node) {
            if (nodes[child].parent == no_node)
                nodes[child].parent = index;
            node.effects |= nodes[child].effects;
        }
    nodes.push_back(node);
    made.origins.push_back(origin);
    return index;
}

void Translator::forget_inputs(std::size_t from) {
    for (Node& node : llvm::drop_begin(made.island.nodes, from))
        node.input = false;
}

// Whether `value` can take it: its text must have its value, at most by a cast that can be written.
bool Translator::usable(const Expr* expression) const {
    if (!source_.scalar(expression->getType()) || !source_.bytes(expression))
        return false;
    if (const auto* full = dyn_cast<ExprWithCleanups>(expression))
        return usable(full->getSubExpr());
    if (const auto* cast = dyn_cast<ImplicitCastExpr>(expression)) {
        const Expr* inner = cast->getSubExpr();
        if (isa<InitListExpr, OpaqueValueExpr, CXXDefaultArgExpr>(inner->IgnoreImpCasts()))
            return false;
        if (is_conversion(cast->getCastKind()) && source_.scalar(inner->getType()))
            return usable(inner);
        return llvm::is_contained({CK_LValueToRValue, CK_ArrayToPointerDecay, CK_NullToPointer},
                                  cast->getCastKind()) ||
               (cast->getType()->isBuiltinType() && !source_.spelling(cast->getType()).empty());
    }
    if (const auto* call = dyn_cast<CXXOperatorCallExpr>(expression)) // the text of p-> is only p
        return call->getOperator() != OO_Arrow;
    if (const auto* self = dyn_cast<CXXThisExpr>(expression))
        return !self->isImplicit();
    return !isa<InitListExpr, OpaqueValueExpr, CXXDefaultArgExpr, CXXDefaultInitExpr, ImplicitValueInitExpr,
                ConstantExpr, CXXParenListInitExpr>(expression);
}

NodeIndex Translator::leaf(const Expr* expression, tables::Type type, Origin origin,
                           const std::string& prefix) {
    made.island.leaves.push_back({*source_.bytes(expression), prefix,
                                  source_.spelling(expression->IgnoreImplicitAsWritten()->getType())});
    made.leaves.push_back(expression);
    return add({.op = Op::leaf,
                .effects = around_.effects.has(expression),
                .input = true,
                .type = type,
                .value = made.island.leaves.size() - 1},
               origin);
}

NodeIndex Translator::convert(NodeIndex operand, tables::Type from, tables::Type to) {
    const bool integers = from.kind <= Kind::unsigned_integer && to.kind <= Kind::unsigned_integer;
    const bool holds_all =
        to.bits > from.bits && (to.kind == Kind::signed_integer || from.kind != Kind::signed_integer);
    if (from == to || (integers && holds_all))
        return operand;
    return add({.op = Op::convert, .type = to, .operand = from, .a = operand});
}

NodeIndex Translator::cast(const CastExpr* cast, Origin origin) {
    const Expr* inner = cast->getSubExpr();
    const bool implicit = isa<ImplicitCastExpr>(cast);
    const CastKind kind = cast->getCastKind();
    if (kind == CK_NullToPointer && !around_.effects.has(inner))
        return add({.op = Op::constant, .type = pointer_type});
    if (implicit && kind == CK_LValueToRValue)
        return read(inner, origin);
    if (implicit && kind == CK_ArrayToPointerDecay)
        return array(inner);
    if (is_conversion(kind) && usable(inner) && (implicit || source_.token(cast->getBeginLoc()))) {
        const int binding = implicit ? origin.binding : isa<CStyleCastExpr>(cast) ? unary_level : loosest;
        const bool tested = origin.tested && implicit;
        return convert(value(inner, binding, tested), type(inner), type(cast));
    }
    if (implicit)
        return leaf(cast, type(cast), origin, "(" + source_.spelling(cast->getType()) + ")");
    return no_node;
}

std::optional<NodeIndex> Translator::unary(const UnaryOperator* unary, Origin origin) {
    const std::map<UnaryOperatorKind, Op> ops{
        {UO_Plus, Op::copy}, {UO_Minus, Op::negate}, {UO_Not, Op::complement}, {UO_LNot, Op::logical_not}};
    const auto op = ops.find(unary->getOpcode());
    const Expr* inner = unary->getSubExpr();
    if (op == ops.end() || !source_.token(unary->getOperatorLoc()) || !usable(inner))
        return std::nullopt;
    const NodeIndex operand = value(inner, unary_level);
    return add({.op = op->second, .type = type(unary), .operand = type(inner), .a = operand}, origin);
}

std::optional<NodeIndex> Translator::binary(const BinaryOperator* binary, Origin origin) {
    const Expr* left = binary->getLHS();
    const Expr* right = binary->getRHS();
    const BinaryForm* form = binary_form(binary->getOpcodeStr());
    const auto token = source_.token(binary->getOperatorLoc());
    if (!form || !token || !usable(left) || !usable(right) || source_.bytes(left)->end > token->begin ||
        source_.bytes(right)->begin < token->end)
        return std::nullopt;
    Node node{.op = form->op, .type = type(binary), .operand = type(left)};
    if (binary->isAdditiveOp() && (left->getType()->isPointerType() || right->getType()->isPointerType())) {
        const auto step = stepping(left, false);
        if (!step)
            return std::nullopt;
        const bool two_pointers = right->getType()->isPointerType();
        node.op = two_pointers ? Op::difference : form->op == Op::add ? Op::advance : Op::retreat;
        node.value = two_pointers ? *step & 0xffffffffU : *step;
    }
    node.a = value(left, form->level, binary->isLogicalOp());
    node.b = value(right, form->level + 1, binary->isLogicalOp());
    if (binary->isLogicalOp()) {
        node.b = convert(node.b, type(right), {});
        made.island.nodes[node.a].role = Role::left_of_logical;
    }
    return add(node, origin);
}

std::optional<NodeIndex> Translator::choice(const ConditionalOperator* choice, Origin origin) {
    const Expr* condition = choice->getCond();
    const auto fits = [&](const Expr* branch) {
        return choice->isGLValue() ? source_.scalar(branch->getType()) && source_.bytes(branch)
                                   : usable(branch);
    };
    if (!source_.token(choice->getQuestionLoc()) || !usable(condition) || !fits(choice->getTrueExpr()) ||
        !fits(choice->getFalseExpr()))
        return std::nullopt;
    const auto branch = [&](const Expr* part) {
        return choice->isGLValue() ? read(part->IgnoreImpCasts(), {}) : value(part, loosest);
    };
    Node node{.op = Op::choose, .type = type(choice), .operand = type(condition)};
    node.a = value(condition, loosest, true);
    node.b = branch(choice->getTrueExpr());
    node.c = branch(choice->getFalseExpr());
    made.island.nodes[node.a].role = Role::condition;
    made.island.nodes[node.b].role = Role::first_branch;
    return add(node, origin);
}

// The probes call it through a pointer, with one or two arguments that are all doubles or all not floating.
std::optional<NodeIndex> Translator::pure_call(const CallExpr* call, Origin origin) {
    const FunctionDecl* callee = call->getDirectCallee();
    const auto* name = dyn_cast<DeclRefExpr>(call->getCallee()->IgnoreImpCasts());
    const unsigned count = call->getNumArgs();
    if (call->getStmtClass() != Stmt::CallExprClass || !name || !source_.token(name->getBeginLoc()) ||
        !source_.token(name->getEndLoc()) || count < 1 || count > 2 || !around_.effects.can_try(callee) ||
        !callee->hasPrototype() || callee->isVariadic() ||
        callee->getTemplateSpecializationKind() != TSK_Undeclared || callee->isConsteval() ||
        around_.scope.function->getTemplateInstantiationPattern() || !has_room_for_variable())
        return std::nullopt;
    // C's plain `inline` has no address, and a name that only the arguments find cannot stand alone.
    if (call->usesADL() || (!source_.cplusplus() && callee->isInlined() && callee->isExternallyVisible() &&
                            callee->getBuiltinID() == 0))
        return std::nullopt;
    const auto passes_as_result = [&](const Expr* part) {
        return type(part).kind == Kind::floating ? type(part) == type(call) && type(part).bits == 64
                                                 : type(call).kind != Kind::floating;
    };
    std::string pointer = "(" + source_.spelling(call->getType()) + "(*)(";
    bool spelled = !source_.spelling(call->getType()).empty();
    for (const Expr* argument : call->arguments()) {
        if (!argument->isPRValue() || !usable(argument) || !passes_as_result(argument))
            return std::nullopt;
        spelled = spelled && !source_.spelling(argument->getType()).empty();
        pointer += source_.spelling(argument->getType()) + (argument == call->getArg(count - 1) ? "))" : ",");
    }
    const std::string text = source_.text(*source_.bytes(name));
    if ((name->hadMultipleCandidates() && !spelled) || text.find('\n') != text.npos)
        return std::nullopt;
    const std::size_t first = made.island.nodes.size();
    Node node{.op = Op::call, .input = true, .type = type(call)};
    node.a = variable(name->hadMultipleCandidates() ? pointer + text : text, {}, pointer_type, {});
    node.b = value(call->getArg(0), loosest);
    node.c = count == 2 ? value(call->getArg(1), loosest) : no_node;
    forget_inputs(first);
    made.island.nodes[node.b].input = true;
    made.island.nodes[count == 2 ? node.c : node.b].input = true;
    return add(node, origin);
}

NodeIndex Translator::value(const Expr* expression, int binding, bool tested) {
    const Origin origin{expression, binding, tested};
    if (const auto* full = dyn_cast<ExprWithCleanups>(expression))
        return value(full->getSubExpr(), binding, tested);
    if (const auto* group = dyn_cast<ParenExpr>(expression);
        group && source_.token(group->getLParen()) && usable(group->getSubExpr()))
        return value(group->getSubExpr(), loosest, tested);
    std::optional<NodeIndex> index;
    if (const auto* converted = dyn_cast<CastExpr>(expression)) {
        if (const NodeIndex node = cast(converted, origin); node != no_node)
            index = node;
    } else if (made.island.nodes.size() < max_island_nodes) {
        if (const auto* one = dyn_cast<UnaryOperator>(expression))
            index = unary(one, origin);
        else if (const auto* two = dyn_cast<BinaryOperator>(expression))
            index = binary(two, origin);
        else if (const auto* either = dyn_cast<ConditionalOperator>(expression))
            index = choice(either, origin);
        else if (const auto* call = dyn_cast<CallExpr>(expression))
            index = pure_call(call, origin);
    }
    if (index)
        return *index;
    // A constant variable's own initialiser may be mutated, so it is read and not folded.
    const bool reads = any_within(expression, [](const Stmt* part) {
        const auto* name = dyn_cast<DeclRefExpr>(part);
        return name && isa<VarDecl>(name->getDecl());
    });
    if (const auto bits = reads ? std::nullopt : constant_value(source_, expression))
        return add({.op = Op::constant, .type = type(expression), .value = *bits}, origin);
    return leaf(expression, type(expression), origin);
}

} // namespace pest::instrument
