// The locations that only a user's own code has: jumps, default member initialisers and overloaded operators.
#include "instrument/metamutant/walker.hpp"

#include <clang/AST/DeclTemplate.h>

namespace pest::instrument {

using namespace clang;

namespace {

struct Sibling {
    OverloadedOperatorKind own;
    OverloadedOperatorKind other; // of the same precedence
    MutationOperator kind;
    const char* fault_class;
};

constexpr std::array<Sibling, 12> siblings{{
    {OO_Less, OO_LessEqual, MutationOperator::relational, "3128"},
    {OO_LessEqual, OO_Less, MutationOperator::relational, "3128"},
    {OO_Greater, OO_GreaterEqual, MutationOperator::relational, "3128"},
    {OO_GreaterEqual, OO_Greater, MutationOperator::relational, "3128"},
    {OO_Plus, OO_Minus, MutationOperator::arithmetic, "32221"},
    {OO_Minus, OO_Plus, MutationOperator::arithmetic, "32221"},
    {OO_Star, OO_Slash, MutationOperator::arithmetic, "32221"},
    {OO_Slash, OO_Star, MutationOperator::arithmetic, "32221"},
    {OO_PlusEqual, OO_MinusEqual, MutationOperator::assignment, "32221"},
    {OO_MinusEqual, OO_PlusEqual, MutationOperator::assignment, "32221"},
    {OO_StarEqual, OO_SlashEqual, MutationOperator::assignment, "32221"},
    {OO_SlashEqual, OO_StarEqual, MutationOperator::assignment, "32221"},
}};

bool is_standard_string(QualType type) {
    const CXXRecordDecl* record = type->getAsCXXRecordDecl();
    return record && record->isInStdNamespace() && record->getName().starts_with("basic_string");
}

// Whether the other operator is declared beside this one, for the same types.
bool has_sibling(const CXXOperatorCallExpr& call, const Sibling& sibling) {
    const FunctionDecl* callee = call.getDirectCallee();
    if (!callee)
        return false;
    if (is_standard_string(call.getArg(0)->getType()) && callee->isInStdNamespace())
        return sibling.kind == MutationOperator::relational;
    ASTContext& context = callee->getASTContext();
    const auto found = callee->getDeclContext()->getRedeclContext()->lookup(
        context.DeclarationNames.getCXXOperatorName(sibling.other));
    return llvm::any_of(found, [&](const NamedDecl* declared) {
        const auto* other = dyn_cast<FunctionDecl>(declared);
        // One that is only declared here may have no definition in the program.
        return other && !other->isDeleted() && other->getAccess() == callee->getAccess() &&
               (other->isDefined() || other->getTemplateInstantiationPattern() || other->isUsed()) &&
               context.hasSameFunctionTypeIgnoringExceptionSpec(other->getType(), callee->getType());
    });
}

HookPart verbatim(std::size_t begin, std::size_t end) { return {HookPart::Kind::verbatim, "", begin, end}; }

} // namespace

// Leaving out a `break` that ends its switch would change nothing.
const Stmt* last_statement(const Stmt* code) {
    if (const auto* block = dyn_cast<CompoundStmt>(code); block && !block->body_empty())
        return last_statement(block->body_back());
    const auto* option = dyn_cast<SwitchCase>(code);
    return option ? last_statement(option->getSubStmt()) : code;
}

void FunctionWalker::jump(const Stmt* code) {
    if (!walk_.all_constructs || (isa<BreakStmt>(code) && idle_breaks_.contains(code)))
        return;
    if (const auto location =
            open(code->getSourceRange(), LocationKind::jump, code, before(code, Anchor::statement)))
        plan(*location).deletable = plan(*location).anchor != Anchor::none;
}

void FunctionWalker::default_initialiser(const FieldDecl& field) {
    const Expr* value = field.getInClassInitializer();
    const auto location =
        open({field.getLocation(), value->getEndLoc()}, LocationKind::initialiser, value, {});
    if (!location)
        return;
    plan(*location).target = field.getNameAsString();
    // A leaf needs a variable, which only a function can declare.
    const bool calls =
        any_within(value, [](const Stmt* part) { return isa<CallExpr, CXXConstructExpr, LambdaExpr>(part); });
    if (!calls && !field.isBitField() && source_.scalar(field.getType()))
        result(*location, value, {});
    const std::vector<IslandPlan>& islands = plan(*location).islands;
    if (islands.empty() ||
        !llvm::all_of(islands, [](const IslandPlan& island) { return island.leaves.empty(); }))
        plan(*location).skipped = "a default member initialiser that is no plain number";
}

// An overloaded operator becomes its sibling, and the sum of two strings is turned round.
void FunctionWalker::overloaded_operator(const Expr* expression) {
    const auto* call = dyn_cast<CXXOperatorCallExpr>(expression);
    const auto* rewritten = dyn_cast<CXXRewrittenBinaryOperator>(expression);
    if (!walk_.all_constructs || !(rewritten || (call && call->isInfixBinaryOp())) || !scope_.function ||
        scope_.function->getTemplateInstantiationPattern() ||
        any_within(expression, [](const Stmt* part) { return isa<LambdaExpr, StmtExpr>(part); }))
        return;
    const auto own =
        call ? call->getOperator() : BinaryOperator::getOverloadedOperator(rewritten->getOperator());
    const auto* sibling = std::ranges::find(siblings, own, &Sibling::own);
    const auto whole = source_.bytes(expression);
    const auto token = source_.token(call ? call->getOperatorLoc() : rewritten->getOperatorLoc());
    if (sibling == siblings.end() || !whole || !token)
        return;
    LocationPlan location{.bytes = *whole,
                          .kind = LocationKind::overloaded_operator,
                          .function = number_,
                          .anchor = Anchor::expression};
    if (rewritten || has_sibling(*call, *sibling)) {
        const std::string other = getOperatorSpelling(sibling->other);
        const bool glued = !std::isspace(static_cast<unsigned char>(source_.text()[token->end]));
        location.alternative = {sibling->kind, sibling->fault_class, *token, glued ? other + ' ' : other};
        location.alternative_text = {verbatim(whole->begin, token->begin),
                                     {HookPart::Kind::text, other + ' '},
                                     verbatim(token->end, whole->end)};
    } else if (own == OO_Plus && is_standard_string(call->getType())) {
        const auto left = source_.bytes(call->getArg(0));
        const auto right = source_.bytes(call->getArg(1));
        if (!left || !right)
            return;
        const auto* chain = dyn_cast<CXXOperatorCallExpr>(call->getArg(0)->IgnoreImplicit());
        const bool grouped = chain && chain->isInfixBinaryOp();
        const std::string turned = source_.text(*right) + (grouped ? " + (" + source_.text(*left) + ")"
                                                                   : " + " + source_.text(*left));
        location.alternative = {MutationOperator::arithmetic, "32221", *whole, turned};
        location.alternative_text = {verbatim(right->begin, right->end),
                                     {HookPart::Kind::text, "+("},
                                     verbatim(left->begin, left->end),
                                     {HookPart::Kind::text, ")"}};
    }
    if (location.alternative)
        walk_.plan.locations.push_back(std::move(location));
}

} // namespace pest::instrument
