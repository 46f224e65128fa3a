#include "instrument/metamutant/scope.hpp"

namespace pest::instrument {

using namespace clang;

std::optional<Readable> readable(const Source& source, const Expr* lvalue) {
    const auto bytes = source.bytes(lvalue);
    if (!bytes || !source.token(lvalue->getBeginLoc()) || !source.token(lvalue->getEndLoc()) ||
        lvalue->getType().isVolatileQualified())
        return std::nullopt;
    Readable found{source.text(*bytes), nullptr, lvalue->getType()};
    if (found.text.find('\n') != std::string::npos)
        return std::nullopt;
    const Expr* part = lvalue;
    while (const auto* member = dyn_cast<MemberExpr>(part)) {
        if (!isa<FieldDecl>(member->getMemberDecl()))
            return std::nullopt;
        found.whole = false;
        if (!member->getMemberDecl()->getDeclName().isEmpty())
            found.root = member->getMemberDecl();
        part = member->getBase()->IgnoreImpCasts();
        if (isa<CXXThisExpr>(part))
            return found;
        if (member->isArrow())
            return std::nullopt;
    }
    const auto* name = dyn_cast<DeclRefExpr>(part);
    if (!name || !isa<VarDecl, BindingDecl>(name->getDecl()))
        return std::nullopt;
    if (const auto* variable = dyn_cast<VarDecl>(name->getDecl()); variable && variable->getTLSKind())
        return std::nullopt;
    found.root = name->getDecl();
    return found;
}

void Scope::learn(const Readable& variable) {
    const auto same = [&](const Readable& other) {
        return other.text == variable.text && other.root == variable.root;
    };
    if (variable.root && llvm::none_of(known, same))
        known.push_back(variable);
}

std::vector<Readable> Scope::visible() const {
    std::vector<Readable> found;
    for (const Readable& variable : llvm::reverse(known)) {
        const auto inner = std::find_if(declared.rbegin(), declared.rend(), [&](const NamedDecl* other) {
            return other->getDeclName() == variable.root->getDeclName();
        });
        const bool local = variable.root->getLexicalDeclContext()->isFunctionOrMethod();
        if (inner == declared.rend() ? !local : *inner == variable.root)
            found.push_back(variable);
    }
    return found;
}

bool Scope::steady(const Readable& variable, const Expr* expression) const {
    const auto* local = dyn_cast_or_null<VarDecl>(variable.root);
    if (!local || !variable.whole || local->getType()->isReferenceType())
        return false;
    if (local->getType().isConstQualified())
        return true;
    if (!local->hasLocalStorage() || local->getDeclContext() != function || escaping.contains(local))
        return false;
    // The expression's own store comes last.
    return !any_within(expression, [&](const Stmt* part) {
        const Expr* target = part == expression ? nullptr : assigned_by(part);
        return target && named_variable(target) == local;
    });
}

} // namespace pest::instrument
