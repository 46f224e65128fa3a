#include "instrument/metamutant/effects.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Analysis/Analyses/LiveVariables.h>

namespace pest::instrument {

using namespace clang;

namespace {

// A type's size may read a variable, and neither the syntax tree nor the flow graph shows all such reads.
bool has_variable_type(const Stmt* part) {
    const auto varies = [](QualType type) { return !type.isNull() && type->isVariablyModifiedType(); };
    if (const auto* declaration = dyn_cast<DeclStmt>(part))
        return llvm::any_of(declaration->decls(), [&](const Decl* declared) {
            const auto* alias = dyn_cast<TypedefNameDecl>(declared);
            const auto* variable = dyn_cast<VarDecl>(declared);
            return (alias && varies(alias->getUnderlyingType())) || (variable && varies(variable->getType()));
        });
    if (const auto* size = dyn_cast<UnaryExprOrTypeTraitExpr>(part))
        return varies(size->getTypeOfArgument());
    const auto* expression = dyn_cast<Expr>(part);
    return expression && varies(expression->getType());
}

// `bound` is whether a reference to what the code gives may be kept, as in `int& r = ++x`.
void add_escapes(const Stmt* code, bool bound, std::set<const VarDecl*>& escaping) {
    if (!code)
        return;
    if (const auto* name = dyn_cast<DeclRefExpr>(code))
        if (const auto* variable = dyn_cast<VarDecl>(name->getDecl()))
            escaping.insert(variable);
    const auto* cast = dyn_cast<CastExpr>(code);
    const auto* binary = dyn_cast<BinaryOperator>(code);
    const bool reads = cast && cast->getCastKind() == CK_LValueToRValue;
    const bool comma = binary && binary->isCommaOp();
    const bool passes_on = comma || isa<ParenExpr, FullExpr, ConditionalOperator>(code);
    const bool binds =
        isa<Expr, DeclStmt, ReturnStmt>(code) && !reads && !(cast && cast->getCastKind() == CK_ToVoid);
    const Expr* by_name = reads ? cast->getSubExpr() : assigned_by(code);
    if (by_name && bound && llvm::cast<Expr>(code)->isGLValue())
        by_name = nullptr;
    for (const Stmt* child : code->children()) {
        const auto* name =
            child && child == by_name ? dyn_cast<DeclRefExpr>(by_name->IgnoreParens()) : nullptr;
        if (!name || name->refersToEnclosingVariableOrCapture())
            add_escapes(child, passes_on ? bound && !(comma && child == binary->getLHS()) : binds, escaping);
    }
}

bool is_plain_local(const VarDecl* variable) {
    return variable && variable->hasLocalStorage() && variable->getType()->isScalarType() &&
           !variable->getType().isVolatileQualified() && !variable->hasAttr<CleanupAttr>();
}

class DeadStoreFinder : public LiveVariables::Observer {
  public:
    DeadStoreFinder(const FunctionDecl& function, const std::set<const VarDecl*>& escaping)
        : function_(function), escaping_(escaping) {}

    void observeStmt(const Stmt* statement, const CFGBlock*,
                     const LiveVariables::LivenessValues& after) override {
        const auto unread = [&](const VarDecl* variable) {
            // The compiler may use a constant's value where no code reads it.
            return is_plain_local(variable) && variable->getDeclContext() == &function_ &&
                   !(variable->getType().isConstQualified() && variable->isReferenced()) &&
                   !escaping_.contains(variable) && !after.isLive(variable);
        };
        if (const Expr* target = assigned_by(statement); target && unread(named_variable(target)))
            dead.insert(statement);
        if (const auto* declaration = dyn_cast<DeclStmt>(statement);
            declaration && declaration->isSingleDecl())
            if (const auto* variable = dyn_cast<VarDecl>(declaration->getSingleDecl()); unread(variable))
                dead.insert(variable);
    }

    std::set<const void*> dead;

  private:
    const FunctionDecl& function_;
    const std::set<const VarDecl*>& escaping_;
};

} // namespace

const Expr* assigned_by(const Stmt* statement) {
    if (const auto* binary = dyn_cast<BinaryOperator>(statement); binary && binary->isAssignmentOp())
        return binary->getLHS();
    if (const auto* unary = dyn_cast<UnaryOperator>(statement); unary && unary->isIncrementDecrementOp())
        return unary->getSubExpr();
    return nullptr;
}

const VarDecl* named_variable(const Expr* expression) {
    const auto* name = dyn_cast<DeclRefExpr>(expression->IgnoreParens());
    return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

bool Effects::can_try(const FunctionDecl* callee) {
    if (!callee || of_call(callee)) // a recursive function counts as having effects
        return false;
    return is_pure_builtin(*callee) ||
           (callee->hasBody() && !callee->hasAttr<PureAttr>() && !callee->hasAttr<ConstAttr>() &&
            !is_standard_query(*callee) && !any_within(callee->getBody(), [&](const Stmt* part) {
                const auto* call = dyn_cast<CallExpr>(part);
                return call ? !can_try(call->getDirectCallee())
                            : isa<ForStmt, WhileStmt, DoStmt, GotoStmt, IndirectGotoStmt, CXXForRangeStmt>(
                                  part);
            }));
}

bool Effects::of_call(const FunctionDecl* callee) {
    if (!callee || (errno_is_read_ && sets_errno(*callee)))
        return true;
    if (callee->hasAttr<ConstAttr>() || callee->hasAttr<PureAttr>() || is_pure_builtin(*callee))
        return false;
    if (const auto* method = dyn_cast<CXXMethodDecl>(callee); method && method->isVirtual())
        return true;
    const auto [entry, added] = known_.try_emplace(callee, true); // what a recursive call will find
    if (added && is_standard_query(*callee))
        entry->second = calls_back(*callee, [&](const FunctionDecl* own) { return of_call(own); });
    else if (added && callee->hasBody() && !callee->isDefaulted() && !callee->isWeak())
        entry->second = has(callee->getBody(), true);
    return entry->second;
}

bool Effects::has(const Stmt* code, bool in_callee) {
    return any_within(code, [&](const Stmt* part) {
        if (const Expr* target = assigned_by(part)) {
            const auto* name = dyn_cast<DeclRefExpr>(target->IgnoreParens());
            return !(in_callee && is_plain_local(named_variable(target)) &&
                     !name->refersToEnclosingVariableOrCapture());
        }
        if (const auto* call = dyn_cast<CallExpr>(part))
            return of_call(call->getDirectCallee());
        if (const auto* construction = dyn_cast<CXXConstructExpr>(part))
            return !construction->getConstructor()->isTrivial();
        if (const auto* argument = dyn_cast<CXXDefaultArgExpr>(part))
            return has(argument->getExpr(), in_callee);
        if (const auto* declaration = dyn_cast<DeclStmt>(part))
            return llvm::any_of(declaration->decls(), [](const Decl* declared) {
                const auto* variable = dyn_cast<VarDecl>(declared);
                return variable && !is_plain_local(variable) && !variable->isConstexpr();
            });
        if (const auto* expression = dyn_cast<Expr>(part);
            expression && !expression->getType().isNull() && expression->getType().isVolatileQualified())
            return true;
        return isa<CXXNewExpr, CXXDeleteExpr, CXXThrowExpr, CXXBindTemporaryExpr, CXXDefaultInitExpr,
                   VAArgExpr, AtomicExpr, AsmStmt, StmtExpr, LambdaExpr>(part);
    });
}

void find_escapes(const Stmt* code, std::set<const VarDecl*>& escaping) { add_escapes(code, true, escaping); }

std::set<const void*> dead_stores(const FunctionDecl& function, const std::set<const VarDecl*>& escaping) {
    // The flow graph has no edge for an exception or a longjmp.
    const bool jumps = any_within(function.getBody(), [](const Stmt* part) {
        const auto* call = dyn_cast<CallExpr>(part);
        const FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
        return isa<CXXTryStmt>(part) || (callee && callee->hasAttr<ReturnsTwiceAttr>());
    });
    if (jumps || any_within(function.getBody(), has_variable_type))
        return {};
    AnalysisDeclContext flow(nullptr, &function);
    flow.getCFGBuildOptions().setAllAlwaysAdd();
    DeadStoreFinder finder(function, escaping);
    if (auto* liveness = flow.getAnalysis<LiveVariables>())
        liveness->runOnAllBlocks(finder);
    return finder.dead;
}

} // namespace pest::instrument
