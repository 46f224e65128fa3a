#include "instrument/metamutant/compile_time.hpp"

#include "instrument/metamutant/source.hpp"

#include <clang/AST/RecursiveASTVisitor.h>
#include <clang/Basic/SourceManager.h>

namespace pest::instrument {

using namespace clang;

namespace {

class ConstantContexts : public RecursiveASTVisitor<ConstantContexts> {
  public:
    explicit ConstantContexts(const SourceManager& files) : files_(files) {}

    static bool shouldVisitTemplateInstantiations() { return true; }

    bool TraverseDecl(Decl* declared) {
        return !declared ||
               (declared->getLocation().isValid() && files_.isInSystemHeader(declared->getLocation())) ||
               RecursiveASTVisitor::TraverseDecl(declared);
    }
    bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc& argument) {
        if (argument.getArgument().getKind() == TemplateArgument::Expression)
            follow(argument.getSourceExpression());
        return RecursiveASTVisitor::TraverseTemplateArgumentLoc(argument);
    }
    bool VisitConstantExpr(ConstantExpr* constant) { return follow(constant); }
    bool VisitStaticAssertDecl(StaticAssertDecl* assertion) { return follow(assertion->getAssertExpr()); }
    bool VisitConstantArrayTypeLoc(ConstantArrayTypeLoc array) { return follow(array.getSizeExpr()); }
    bool VisitIfStmt(IfStmt* choice) { return !choice->isConstexpr() || follow(choice->getCond()); }
    // With a probe in it, a global's initialiser would run later, and other initialisers may count on it.
    bool VisitVarDecl(VarDecl* variable) {
        const bool constant =
            variable->hasInit() && !variable->isTemplated() &&
            (variable->isConstexpr() || (variable->isFileVarDecl() && variable->hasConstantInitialization()));
        return !constant || follow(variable->getInit());
    }

    std::set<const Decl*> found;

  private:
    void enter(const FunctionDecl* callee) {
        const FunctionDecl* function = callee && callee->isConstexpr() ? callee->getDefinition() : nullptr;
        if (!function || !found.insert(function).second)
            return;
        follow(function->getBody());
        if (const auto* constructor = dyn_cast<CXXConstructorDecl>(function))
            for (const CXXCtorInitializer* member : constructor->inits())
                follow(member->getInit());
    }

    void enter_instances(const NamedDecl* candidate) {
        if (const auto* generic = dyn_cast<FunctionTemplateDecl>(candidate->getUnderlyingDecl()))
            for (const FunctionDecl* instance : generic->specializations())
                enter(instance);
    }

    bool follow(const Stmt* code) {
        any_within(code, [&](const Stmt* part) {
            if (const auto* call = dyn_cast<CallExpr>(part))
                enter(call->getDirectCallee());
            else if (const auto* construction = dyn_cast<CXXConstructExpr>(part))
                enter(construction->getConstructor());
            else if (const auto* inherited = dyn_cast<CXXInheritedCtorInitExpr>(part))
                enter(inherited->getConstructor());
            else if (const auto* dependent = dyn_cast<OverloadExpr>(part)) // as in an alias template
                llvm::for_each(dependent->decls(), [&](const NamedDecl* each) { enter_instances(each); });
            else if (const auto* argument = dyn_cast<CXXDefaultArgExpr>(part))
                follow(argument->getExpr());
            else if (const auto* member = dyn_cast<CXXDefaultInitExpr>(part);
                     member && found.insert(member->getField()).second)
                follow(member->getExpr());
            return false;
        });
        return true;
    }

    const SourceManager& files_;
};

} // namespace

std::set<const Decl*> used_at_compile_time(ASTContext& context) {
    ConstantContexts contexts(context.getSourceManager());
    if (context.getLangOpts().CPlusPlus)
        contexts.TraverseAST(context);
    return std::move(contexts.found);
}

} // namespace pest::instrument
