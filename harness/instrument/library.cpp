#include "instrument/library.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/Builtins.h>
#include <clang/Basic/SourceManager.h>
#include <set>

namespace pest::instrument {

using namespace clang;

bool any_within(const Stmt* statement, llvm::function_ref<bool(const Stmt*)> wanted) {
    return statement && (wanted(statement) || llvm::any_of(statement->children(), [&](const Stmt* child) {
                             return any_within(child, wanted);
                         }));
}

bool is_library(const FunctionDecl& function) {
    return function.getASTContext().getSourceManager().isInSystemHeader(function.getLocation()) ||
           function.getBuiltinID() != 0;
}

bool is_standard_query(const FunctionDecl& function) {
    const auto* method = dyn_cast<CXXMethodDecl>(&function);
    if (!(method ? method->getParent()->isInStdNamespace() : function.isInStdNamespace()))
        return false;
    const std::string name = function.getNameAsString();
    if (name == "operator[]")
        return method && !method->getParent()->getName().ends_with("map");
    static const std::set<std::string> queries{"size",       "length",      "empty",      "at",
                                               "front",      "back",        "top",        "data",
                                               "c_str",      "min",         "max",        "abs",
                                               "has_value",  "starts_with", "ends_with",  "contains",
                                               "compare",    "operator==",  "operator!=", "operator<",
                                               "operator<=", "operator>",   "operator>="};
    return queries.contains(name);
}

bool is_pure_builtin(const FunctionDecl& function) {
    const unsigned id = function.getBuiltinID();
    const Builtin::Context& builtins = function.getASTContext().BuiltinInfo;
    const bool compares = llvm::is_contained({Builtin::BIstrlen, Builtin::BIstrcmp, Builtin::BIstrchr}, id);
    return compares ||
           (id != 0 && builtins.isPredefinedLibFunction(id) &&
            (builtins.isConst(id) || builtins.isPure(id) || builtins.isConstWithoutErrnoAndExceptions(id) ||
             builtins.isConstWithoutExceptions(id)));
}

bool sets_errno(const FunctionDecl& function) {
    const unsigned id = function.getBuiltinID();
    return id != 0 && function.getASTContext().BuiltinInfo.isConstWithoutErrnoAndExceptions(id);
}

bool calls_back(const FunctionDecl& library, llvm::function_ref<bool(const FunctionDecl*)> wanted) {
    std::set<const FunctionDecl*> seen{&library};
    const std::function<bool(const Stmt*)> is_callback = [&](const Stmt* part) {
        const auto* call = dyn_cast<CallExpr>(part);
        const auto* construction = dyn_cast<CXXConstructExpr>(part);
        if (!call && (!construction || construction->getConstructor()->isTrivial()))
            return false;
        const FunctionDecl* callee = call ? call->getDirectCallee() : construction->getConstructor();
        if (!callee || !is_library(*callee))
            return wanted(callee);
        return seen.insert(callee).second && any_within(callee->getBody(), is_callback);
    };
    return any_within(library.getBody(), is_callback);
}

} // namespace pest::instrument
