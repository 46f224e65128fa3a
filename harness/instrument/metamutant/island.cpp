// Nodes are added in the order in which Clang's code evaluates them.
#include "instrument/metamutant/island.hpp"

#include "instrument/metamutant/operators.hpp"
#include "instrument/metamutant/subscripts.hpp"

#include <bit>

namespace pest::instrument {

using namespace clang;
using tables::Kind;
using tables::no_node;
using tables::Node;
using tables::Op;
using tables::Role;

namespace {

using Index = std::uint16_t;
constexpr std::size_t max_island_nodes = 4096;
constexpr tables::Type pointer_type{Kind::pointer, 64};

bool is_conversion(CastKind kind) {
    return llvm::is_contained({CK_IntegralCast, CK_IntegralToBoolean, CK_IntegralToFloating, CK_FloatingCast,
                               CK_FloatingToIntegral, CK_FloatingToBoolean, CK_PointerToBoolean, CK_NoOp,
                               CK_BitCast},
                              kind);
}

class Translator {
  public:
    Translator(Surroundings around, const Expr* root, const IslandOptions& options)
        : around_(around), source_(around.source) {
        made.root = root;
        made.island.variables = options.variables;
    }

    bool usable(const Expr* expression) const;
    Index value(const Expr* expression, int binding, bool tested = false);
    Index convert(Index operand, tables::Type from, tables::Type to);
    std::optional<Index> assignment(const Expr* expression);
    Index add(Node node, Origin origin = {});

    Translation made;

  private:
    tables::Type type(const Expr* expression) const { return *source_.scalar(expression->getType()); }
    Index cast(const CastExpr* cast, Origin origin);
    std::optional<Index> unary(const UnaryOperator* unary, Origin origin);
    std::optional<Index> binary(const BinaryOperator* binary, Origin origin);
    std::optional<Index> choice(const ConditionalOperator* choice, Origin origin);
    std::optional<Index> pure_call(const CallExpr* call, Origin origin);
    Index read(const Expr* lvalue, Origin origin);
    Index array(const Expr* lvalue);
    bool addressable(const Expr* lvalue) const;
    Index address(const Expr* lvalue);
    std::optional<tables::Bits> stepping(const Expr* pointer, bool accessed) const {
        return usable(pointer) ? pointer_step(source_, pointer, accessed) : std::nullopt;
    }
    Index variable(const std::string& text, QualType spelled, tables::Type type, Origin origin);
    Index leaf(const Expr* expression, tables::Type type, Origin origin, const std::string& prefix = "");
    bool can_pass(const std::optional<Readable>& variable) const;
    void forget_inputs(std::size_t from);

    Surroundings around_;
    const Source& source_;
};

Index Translator::add(Node node, Origin origin) {
    auto& nodes = made.island.nodes;
    const auto index = static_cast<Index>(nodes.size());
    for (const Index child : {node.a, node.b, node.c})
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

Index Translator::variable(const std::string& text, QualType spelled, tables::Type type, Origin origin) {
    auto& variables = made.island.variables;
    const auto slot =
        static_cast<std::size_t>(std::ranges::find(variables, text, &VariablePlan::text) - variables.begin());
    if (slot == variables.size())
        variables.push_back(
            {text, type.kind == Kind::floating, spelled.isNull() ? "" : source_.spelling(spelled)});
    return add({.op = Op::variable, .input = true, .type = type, .value = slot}, origin);
}

Index Translator::leaf(const Expr* expression, tables::Type type, Origin origin, const std::string& prefix) {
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

// Variables are passed before anything is evaluated, so one that may change meanwhile has to be a leaf.
bool Translator::can_pass(const std::optional<Readable>& variable) const {
    return variable && made.island.variables.size() + 1 < tables::max_variables &&
           (!made.effects || variable->type->isArrayType() || around_.scope.steady(*variable, made.root));
}

Index Translator::convert(Index operand, tables::Type from, tables::Type to) {
    const bool integers = from.kind <= Kind::unsigned_integer && to.kind <= Kind::unsigned_integer;
    const bool holds_all =
        to.bits > from.bits && (to.kind == Kind::signed_integer || from.kind != Kind::signed_integer);
    if (from == to || (integers && holds_all))
        return operand;
    return add({.op = Op::convert, .type = to, .operand = from, .a = operand});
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

Index Translator::address(const Expr* lvalue) {
    lvalue = lvalue->IgnoreParens();
    if (const auto* star = dyn_cast<UnaryOperator>(lvalue))
        return value(star->getSubExpr(), unary_level);
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(lvalue)) {
        const Index base = value(element->getBase(), unary_level);
        const Index index = value(element->getIdx(), loosest);
        return add({.op = Op::advance,
                    .type = pointer_type,
                    .a = base,
                    .b = index,
                    .value = *stepping(element->getBase(), true)});
    }
    if (const auto element = standard_subscript(source_, lvalue)) {
        const auto named = readable(source_, element->container);
        const Index base = !named ? address(element->container)
                           : made.island.variables.size() + 1 < tables::max_variables
                               ? variable("&" + named->text, {}, pointer_type, {})
                               : leaf(element->container, pointer_type, {}, "&");
        const Index index = value(element->index, loosest);
        return add({.op = element->op, .type = pointer_type, .a = base, .b = index, .value = element->value});
    }
    const auto* member = llvm::cast<MemberExpr>(lvalue);
    const Index base = member->isArrow() ? value(member->getBase(), unary_level) : address(member->getBase());
    return add({.op = Op::field,
                .type = pointer_type,
                .a = base,
                .value = source_.context().getFieldOffset(member->getMemberDecl()) / 8});
}

Index Translator::array(const Expr* lvalue) {
    if (const auto named = readable(source_, lvalue); can_pass(named))
        return variable(named->text, named->type, pointer_type, {});
    const auto* literal = dyn_cast<StringLiteral>(lvalue);
    if (literal && literal->getNumConcatenated() == 1 && source_.token(literal->getBeginLoc()) &&
        made.island.variables.size() + 1 < tables::max_variables)
        if (const std::string text = source_.text(*source_.bytes(literal)); text.find('\n') == text.npos)
            return variable(text, {}, pointer_type, {literal});
    return addressable(lvalue) ? address(lvalue) : leaf(lvalue, pointer_type, {});
}

Index Translator::read(const Expr* lvalue, Origin origin) {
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
    const Index where = address(lvalue);
    forget_inputs(first);
    return add({.op = Op::load, .input = true, .type = type(lvalue), .a = where}, origin);
}

Index Translator::cast(const CastExpr* cast, Origin origin) {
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

std::optional<Index> Translator::unary(const UnaryOperator* unary, Origin origin) {
    const std::map<UnaryOperatorKind, Op> ops{
        {UO_Plus, Op::copy}, {UO_Minus, Op::negate}, {UO_Not, Op::complement}, {UO_LNot, Op::logical_not}};
    const auto op = ops.find(unary->getOpcode());
    const Expr* inner = unary->getSubExpr();
    if (op == ops.end() || !source_.token(unary->getOperatorLoc()) || !usable(inner))
        return std::nullopt;
    const Index operand = value(inner, unary_level);
    return add({.op = op->second, .type = type(unary), .operand = type(inner), .a = operand}, origin);
}

std::optional<Index> Translator::binary(const BinaryOperator* binary, Origin origin) {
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

std::optional<Index> Translator::choice(const ConditionalOperator* choice, Origin origin) {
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
std::optional<Index> Translator::pure_call(const CallExpr* call, Origin origin) {
    const FunctionDecl* callee = call->getDirectCallee();
    const auto* name = dyn_cast<DeclRefExpr>(call->getCallee()->IgnoreImpCasts());
    const unsigned count = call->getNumArgs();
    if (call->getStmtClass() != Stmt::CallExprClass || !name || !source_.token(name->getBeginLoc()) ||
        !source_.token(name->getEndLoc()) || count < 1 || count > 2 || !around_.effects.can_try(callee) ||
        !callee->hasPrototype() || callee->isVariadic() ||
        callee->getTemplateSpecializationKind() != TSK_Undeclared || callee->isConsteval() ||
        around_.scope.function->getTemplateInstantiationPattern() ||
        made.island.variables.size() + 1 >= tables::max_variables)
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

Index Translator::value(const Expr* expression, int binding, bool tested) {
    const Origin origin{expression, binding, tested};
    if (const auto* full = dyn_cast<ExprWithCleanups>(expression))
        return value(full->getSubExpr(), binding, tested);
    if (const auto* group = dyn_cast<ParenExpr>(expression);
        group && source_.token(group->getLParen()) && usable(group->getSubExpr()))
        return value(group->getSubExpr(), loosest, tested);
    std::optional<Index> index;
    if (const auto* converted = dyn_cast<CastExpr>(expression)) {
        if (const Index node = cast(converted, origin); node != no_node)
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

// The right side comes first, then the target's address, then its old value.
std::optional<Index> Translator::assignment(const Expr* expression) {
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
    Index result = binary ? value(binary->getRHS(), loosest)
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
        const Index old = convert(store.c, *stored, *computed);
        result =
            add({.op = op, .type = *computed, .operand = *computed, .a = old, .b = result, .value = *step},
                {expression});
    }
    store.a = convert(result, computes ? *computed : type(binary->getRHS()), *stored);
    return add(store);
}

// What both kinds of island need once their nodes are there.
std::optional<Translation> finished(const Source& source, Translation made, QualType type) {
    IslandPlan& island = made.island;
    island.bytes = *source.bytes(made.root);
    island.unique = any_within(made.root, [](const Stmt* part) { return isa<LambdaExpr, StmtExpr>(part); });
    if (const QualType element = type->getPointeeType();
        !element.isNull() && element->isObjectType() && !element->isIncompleteType())
        island.stride = source.context().getTypeSizeInChars(element).getQuantity();
    if (island.unique && island.spelling.empty())
        return std::nullopt;
    return made;
}

} // namespace

std::optional<Translation> translate_value(Surroundings around, const Expr* expression,
                                           const IslandOptions& options) {
    const Source& source = around.source;
    Translator translator(around, expression, options);
    if (!expression->isPRValue() || !translator.usable(expression))
        return std::nullopt;
    Translation& made = translator.made;
    IslandPlan& island = made.island;
    const QualType type = expression->getType();
    const Expr* written = expression->IgnoreImplicitAsWritten();
    made.effects = around.effects.has(expression);
    island.truth = options.truth;
    island.result = options.truth ? tables::Type{} : options.stored.value_or(*source.scalar(type));
    island.natural =
        options.truth ? island.result : source.scalar(written->getType()).value_or(island.result);
    island.spelling = options.truth && !source.cplusplus() ? "int" : source.spelling(type);
    if (island.spelling.empty() && !source.scalar(written->getType()) && !written->getType()->isArrayType())
        return std::nullopt;
    // __typeof__ of a null constant is no pointer type.
    if (island.spelling.empty() && type->isPointerType() && written->getType()->isIntegerType())
        return std::nullopt;
    translator.convert(translator.value(expression, options.binding, options.truth), *source.scalar(type),
                       island.result);
    return finished(source, std::move(made), type);
}

std::optional<Translation> translate_assignment(Surroundings around, const Expr* assignment,
                                                const IslandOptions& options) {
    Translator translator(around, assignment, options);
    Translation& made = translator.made;
    made.effects =
        llvm::any_of(assignment->children(), [&](const Stmt* side) { return around.effects.has(side); });
    if (!around.source.bytes(assignment) || !translator.assignment(assignment))
        return std::nullopt;
    IslandPlan& island = made.island;
    island.result = island.natural = island.nodes.back().type;
    island.spelling = around.source.spelling(assignment->getType());
    const auto* step = dyn_cast<UnaryOperator>(assignment);
    island.postfix = step && step->isPostfix();
    return finished(around.source, std::move(made), assignment->getType());
}

} // namespace pest::instrument
