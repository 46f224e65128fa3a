// The walk over a location's expressions, which finds its islands and the locations inside it.
#include "instrument/metamutant/walker.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>

namespace pest::instrument {

using namespace clang;
using tables::Op;

namespace {

constexpr unsigned max_list_elements = 64; // a longer braced list is a table of data
constexpr std::size_t max_sampled_variables = 24;

bool calls(const Stmt* code, llvm::function_ref<bool(const FunctionDecl&)> wanted) {
    return any_within(code, [&](const Stmt* part) {
        const auto* call = dyn_cast<CallExpr>(part);
        return call && call->getDirectCallee() && wanted(*call->getDirectCallee());
    });
}

// Its operands are not evaluated, or not where they are written, or have to be constants.
bool is_sealed(const Expr* expression) {
    if (const auto* cast = dyn_cast<CastExpr>(expression))
        return cast->getCastKind() == CK_NullToPointer || cast->getCastKind() == CK_NullToMemberPointer;
    if (const auto* call = dyn_cast<CallExpr>(expression); call && call->getDirectCallee()) {
        const IdentifierInfo* name = call->getDirectCallee()->getIdentifier();
        if (name && name->getName().starts_with("__builtin_"))
            return true;
    }
    if (const auto* list = dyn_cast<InitListExpr>(expression))
        return list->getNumInits() > max_list_elements;
    return isa<UnaryExprOrTypeTraitExpr, CXXTypeidExpr, CXXNoexceptExpr, GenericSelectionExpr, ChooseExpr,
               ConstantExpr, OpaqueValueExpr, BinaryConditionalOperator, PseudoObjectExpr, UserDefinedLiteral,
               ArrayInitLoopExpr, OffsetOfExpr, SubstNonTypeTemplateParmExpr, PredefinedExpr, AtomicExpr,
               VAArgExpr, ShuffleVectorExpr>(expression);
}

// The library's subscripts and pointers give the same place again, though a map's may have had to make it.
bool can_reread(const Expr* place, Effects& effects) {
    return !any_within(place, [&](const Stmt* part) {
        const auto* call = dyn_cast<CXXOperatorCallExpr>(part);
        if (!call || !llvm::is_contained({OO_Subscript, OO_Star, OO_Arrow}, call->getOperator()))
            return assigned_by(part) || isa<CallExpr, StmtExpr>(part);
        return !is_library(*call->getDirectCallee()) && effects.has(call);
    });
}

bool is_overloaded_assignment(const Expr* expression) {
    const auto* call = dyn_cast<CXXOperatorCallExpr>(expression);
    return call && (call->isAssignmentOp() || call->getOperator() == OO_PlusPlus ||
                    call->getOperator() == OO_MinusMinus);
}

bool may_trap(const tables::Node& node) {
    const bool integer = node.type.kind != tables::Kind::floating;
    return llvm::is_contained({Op::shift_left, Op::shift_right, Op::advance, Op::retreat, Op::field, Op::load,
                               Op::element, Op::leaf, Op::call, Op::remainder},
                              node.op) ||
           (integer && node.op == Op::divide) ||
           (integer && node.op == Op::convert && node.operand.kind == tables::Kind::floating);
}

void prove_dead_store(IslandPlan& island) {
    const bool safe = llvm::none_of(island.nodes, may_trap);
    // A leaf with no effects may still throw, as at() does.
    const bool pure = llvm::none_of(island.nodes, [](const auto& node) { return node.op == Op::leaf; });
    for (Mutation& mutation : island.mutations)
        if (mutation.patch.node.op == Op::erase ? pure : safe && !may_trap(mutation.patch.node))
            mutation.proof = "dead store";
}

} // namespace

// Starts a location, unless it has to be left alone.
std::optional<std::size_t> FunctionWalker::open(SourceRange range, LocationKind kind, const Stmt* code,
                                                Place place) {
    const auto bytes = source_.bytes(range);
    const bool twice =
        calls(code, [](const FunctionDecl& callee) { return callee.hasAttr<ReturnsTwiceAttr>(); });
    if (!bytes || twice) {
        walk_.skip(range, kind, number_, twice ? "it calls setjmp" : "it is written in a macro");
        return std::nullopt;
    }
    walk_.plan.locations.push_back({.bytes = *bytes,
                                    .kind = kind,
                                    .function = number_,
                                    .anchor = place.anchor,
                                    .anchor_at = place.at,
                                    .body = body_,
                                    .sequel = {place.statement_end}});
    return walk_.plan.locations.size() - 1;
}

IslandOptions FunctionWalker::main_options(std::size_t location) {
    IslandOptions options;
    std::vector<Scalar>& variables = plan(location).variables;
    variables.clear();
    for (const Readable& variable : walk_.sample_scope ? scope_.visible() : std::vector<Readable>()) {
        const auto type = source_.scalar(variable.type);
        if (!type || type->kind == tables::Kind::pointer || variables.size() == max_sampled_variables)
            continue;
        const bool floating = type->kind == tables::Kind::floating;
        variables.push_back({variable.text, type->kind});
        options.variables.push_back({(floating ? "(double)" : "(long)") + variable.text, floating});
    }
    return options;
}

void FunctionWalker::adopt(std::size_t location, Translation made, bool dead) {
    add_mutations(around(), made);
    plan(location).dead_store |= dead;
    if (dead)
        prove_dead_store(made.island);
    if (made.island.main || !made.island.mutations.empty())
        plan(location).islands.push_back(std::move(made.island));
    for (const Expr* read : made.reads)
        ++uses_[named_variable(read)];
    for (const Expr* leaf : made.leaves)
        inside(location, leaf, Use::read);
}

// A constant in braces may be converted only while it is one, and only while it fits.
bool FunctionWalker::narrows(const Expr* element) const {
    const Expr* written = element->IgnoreImplicit();
    return source_.cplusplus() && element->getType()->isArithmeticType() &&
           !source_.context().hasSameUnqualifiedType(element->getType(), written->getType()) &&
           element->isEvaluatable(source_.context());
}

// The expression whose value is the location's result.
void FunctionWalker::result(std::size_t location, const Expr* expression, IslandOptions options, bool dead) {
    if (const auto* list = dyn_cast<InitListExpr>(expression);
        list && list->getNumInits() == 1 && list->getType()->isScalarType() && !narrows(list->getInit(0)))
        expression = list->getInit(0);
    options.variables = main_options(location).variables;
    if (auto made = translate_value(around(), expression, options)) {
        made->island.main = true;
        adopt(location, std::move(*made), dead);
    } else {
        inside(location, expression, Use::object);
    }
}

void FunctionWalker::operand(std::size_t location, const Expr* expression, int binding) {
    if (!seen_.insert(expression).second) // a designated range repeats its element
        return;
    if (auto made = translate_value(around(), expression, {.binding = binding}))
        adopt(location, std::move(*made), false);
    else
        inside(location, expression, Use::object);
}

// An expression statement.
void FunctionWalker::effect(const Expr* expression) {
    const Expr* bare = expression->IgnoreImplicit();
    if (const auto* comma = dyn_cast<BinaryOperator>(bare);
        comma && comma->isCommaOp() && source_.token(comma->getOperatorLoc())) {
        effect(comma->getLHS());
        effect(comma->getRHS());
        return;
    }
    if (assigned_by(bare->IgnoreParens())) {
        assignment(source_.bytes(bare->IgnoreParens()) ? bare->IgnoreParens() : bare, Use::statement);
        return;
    }
    const bool asserts = bare->getBeginLoc().isMacroID() && calls(bare, [](const FunctionDecl& callee) {
                             return callee.getIdentifier() && callee.getName() == "__assert_fail";
                         });
    if (asserts || !bare->HasSideEffects(source_.context()))
        return;
    const bool assigns = is_overloaded_assignment(bare);
    const auto location =
        open(bare->getSourceRange(), assigns ? LocationKind::assignment : LocationKind::call, bare,
             {Anchor::expression});
    if (location)
        plan(*location).deletable = true;
    inside(location, bare, Use::discarded);
}

void FunctionWalker::assignment(const Expr* expression, Use use) {
    const bool discarded = use == Use::statement || use == Use::discarded;
    const auto location = open(expression->getSourceRange(), LocationKind::assignment, expression,
                               {discarded ? Anchor::expression : Anchor::none});
    if (!location)
        return;
    plan(*location).deletable = use == Use::statement;
    const Expr* target = assigned_by(expression);
    if (!target) // a macro's parentheses are around it
        return;
    if (const auto bytes = source_.bytes(target))
        plan(*location).target = source_.text(*bytes);
    plan(*location).sequel.can_reread = can_reread(target, walk_.effects);
    // The value of a store to a bit-field promotes as no cast does.
    const bool whole = discarded || (use == Use::read && !target->refersToBitField());
    auto made = whole ? translate_assignment(around(), expression, main_options(*location)) : std::nullopt;
    const auto* binary = dyn_cast<BinaryOperator>(expression);
    if (made) {
        IslandPlan& island = made->island;
        island.main = true;
        island.discarded = discarded;
        if (use == Use::statement) {
            tables::Patch erase{island.nodes.back(), island.nodes.size() - 1};
            erase.node.op = Op::erase;
            island.mutations.push_back(
                {MutationOperator::deletion, deletion_class, island.bytes, "(void)0", erase});
        }
        adopt(*location, std::move(*made), discarded && dead_.contains(expression));
    } else {
        if (binary && !discarded && !binary->isCompoundAssignmentOp())
            result(*location, binary->getRHS(), {.stored = stored_type(source_, target)});
        else if (binary)
            operand(*location, binary->getRHS(), loosest);
        inside(location, target, Use::object);
    }
    if (const auto variable = readable(source_, target); variable && !target->refersToBitField())
        scope_.learn(*variable);
}

void FunctionWalker::lambda(std::optional<std::size_t> location, const LambdaExpr* closure) {
    std::vector<const NamedDecl*> names = scope_.declared;
    for (const LambdaCapture& capture : closure->explicit_captures())
        if (closure->isInitCapture(&capture)) {
            const auto* variable = cast<VarDecl>(capture.getCapturedVar());
            names.push_back(variable);
            if (location && variable->hasInit())
                operand(*location, variable->getInit(), loosest);
        }
    if (const FunctionTemplateDecl* generic = closure->getDependentCallOperator()) {
        for (const FunctionDecl* instance : generic->specializations())
            if (instance->hasBody() &&
                llvm::none_of(generic->getTemplatedDecl()->parameters(),
                              [](const auto* each) { return each->isParameterPack(); }))
                FunctionWalker(walk_, *instance, number_, names).run();
    } else if (closure->getCallOperator()->hasBody()) {
        FunctionWalker(walk_, *closure->getCallOperator(), number_, names).run();
    }
}

// Looks below an expression that is no island itself.
void FunctionWalker::inside(std::optional<std::size_t> location, const Expr* expression, Use use) {
    if (is_sealed(expression))
        return;
    overloaded_operator(expression);
    if (const auto bytes = source_.bytes(expression);
        bytes && use != Use::discarded && is_overloaded_assignment(expression))
        walk_.plan.locations.push_back(
            {.bytes = *bytes, .function = number_, .overloaded = true, .skipped = differing_shapes_reason});
    const auto* cast = dyn_cast<CastExpr>(expression);
    const auto* binary = dyn_cast<BinaryOperator>(expression);
    if (const auto* closure = dyn_cast<LambdaExpr>(expression)) {
        lambda(location, closure);
    } else if (const auto* block = dyn_cast<StmtExpr>(expression)) {
        // The last statement gives the value, so it stays as it is.
        const std::size_t names = scope_.declared.size();
        if (source_.token(block->getLParenLoc()))
            for (const Stmt* part : block->getSubStmt()->body())
                if (part != block->getSubStmt()->getStmtExprResult() || block->getType()->isVoidType())
                    statement(part, true);
        scope_.declared.resize(names);
    } else if (assigned_by(expression) && source_.token(expression->getExprLoc()) &&
               (use != Use::object || expression->isPRValue())) {
        assignment(expression, use == Use::object ? Use::read : use);
    } else if (const auto* group = dyn_cast<ParenExpr>(expression)) {
        inside(location, group->getSubExpr(), use);
    } else if (cast && (cast->getCastKind() == CK_LValueToRValue || cast->getCastKind() == CK_ToVoid)) {
        inside(location, cast->getSubExpr(), cast->getCastKind() == CK_ToVoid ? Use::discarded : Use::read);
    } else if (cast && cast->getCastKind() == CK_UserDefinedConversion) { // its call has the object's text
        inside(location, cast->getSubExpr(), Use::object);
    } else if (binary && binary->isCommaOp()) {
        inside(location, binary->getLHS(), Use::discarded);
        inside(location, binary->getRHS(), use);
    } else if (const auto* rewritten = dyn_cast<CXXRewrittenBinaryOperator>(expression)) {
        inside(location, rewritten->getLHS(), Use::object);
        inside(location, rewritten->getRHS(), Use::object);
    } else {
        ++uses_[named_variable(expression)];
        const auto* construction = dyn_cast<CXXConstructExpr>(expression);
        const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(expression);
        const bool braced =
            isa<InitListExpr>(expression) || (construction && construction->isListInitialization());
        const bool delimited = overloaded
                                   ? !overloaded->isInfixBinaryOp() && overloaded->getNumArgs() > 1
                                   : braced || isa<CallExpr>(expression) ||
                                         (construction && construction->getParenOrBraceRange().isValid());
        for (const Stmt* child : expression->children()) {
            const auto* part = dyn_cast_or_null<Expr>(child);
            if (!part || (braced && narrows(part)))
                continue;
            if (location)
                operand(*location, part,
                        delimited || (overloaded && overloaded->isAssignmentOp()) ? loosest : unary_level);
            else
                inside(location, part, Use::object);
        }
    }
}

} // namespace pest::instrument
