// Prints, as JSON, each function of a given name that a file defines: signature NAME... -- CLANG...
#include "instrument/tool.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/JSON.h>

using namespace clang;
namespace json = llvm::json;

namespace {

bool is_standard_string(QualType type) {
    const auto* record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
    return record != nullptr && record->isInStdNamespace() &&
           (record->getName() == "basic_string" || record->getName() == "basic_string_view") &&
           record->getTemplateArgs()[0].getAsType()->isCharType();
}

const char* kind_of(QualType type, const ASTContext& context) {
    if (type->isVoidType())
        return "none";
    if (type->isBooleanType())
        return "boolean";
    if (type->isIntegralOrEnumerationType() && context.getTypeSize(type) <= 64)
        return type->isSignedIntegerOrEnumerationType() ? "signed_integer" : "unsigned_integer";
    if (type->isRealFloatingType())
        return "floating";
    if (type->isPointerType() && (type->getPointeeType()->isCharType() || type->isVoidPointerType() ||
                                  type->getPointeeType()->isStdByteType()))
        return "characters";
    return is_standard_string(type) ? "string" : "other";
}

json::Object describe_type(QualType written, const ASTContext& context) {
    QualType type = written.getNonReferenceType().getCanonicalType().getUnqualifiedType();
    json::Array enumerators;
    if (const auto* enumeration = type->getAs<EnumType>()) {
        for (const EnumConstantDecl* constant : enumeration->getDecl()->enumerators())
            enumerators.push_back(
                json::Object{{"name", constant->getName()}, {"value", constant->getInitVal().getExtValue()}});
        if (!context.getLangOpts().CPlusPlus) // a C enum may have no name to spell
            type = enumeration->getDecl()->getIntegerType();
    }
    PrintingPolicy policy = context.getPrintingPolicy();
    policy.SuppressUnwrittenScope = true;
    return json::Object{{"kind", kind_of(type, context)},
                        {"bits", type->isScalarType() ? context.getTypeSize(type) : 0},
                        {"spelling", type.getAsString(policy)},
                        {"enumerators", std::move(enumerators)}};
}

json::Object describe_parameter(const ParmVarDecl& parameter) {
    const ASTContext& context = parameter.getASTContext();
    const QualType type = parameter.getType();
    const bool indirect = type->isPointerType() || type->isLValueReferenceType();
    const bool writable =
        indirect && !type->getPointeeType().isConstQualified() && !type->isFunctionPointerType();
    json::Object described{
        {"name", parameter.getName()}, {"type", describe_type(type, context)}, {"writable", writable}};
    // What is written as an array is no single number.
    if (writable && type->isPointerType() && !parameter.getOriginalType()->isArrayType())
        described["pointee"] = describe_type(type->getPointeeType(), context);
    return described;
}

json::Object describe_function(const FunctionDecl& function, const std::string& qualified) {
    const ASTContext& context = function.getASTContext();
    const SourceManager& sources = context.getSourceManager();
    json::Array parameters;
    for (const ParmVarDecl* parameter : function.parameters())
        parameters.push_back(describe_parameter(*parameter));
    const auto* method = dyn_cast<CXXMethodDecl>(&function);
    return json::Object{{"name", qualified},
                        {"file", sources.getPresumedLoc(function.getLocation()).getFilename()},
                        {"needs_object", method != nullptr && !method->isStatic()},
                        {"template", function.isTemplated()},
                        {"parameters", std::move(parameters)},
                        {"result", describe_type(function.getReturnType(), context)}};
}

void find_functions(const DeclContext& scope, const std::vector<std::string>& names, json::Array& found) {
    for (const Decl* declaration : scope.decls()) {
        if (declaration->getASTContext().getSourceManager().isInSystemHeader(declaration->getLocation()))
            continue;
        const FunctionDecl* function = declaration->getAsFunction();
        if (function != nullptr && function->isThisDeclarationADefinition()) {
            PrintingPolicy policy = function->getASTContext().getPrintingPolicy();
            policy.SuppressUnwrittenScope = true;
            std::string qualified;
            llvm::raw_string_ostream stream(qualified);
            function->printQualifiedName(stream, policy);
            if (llvm::any_of(names,
                             [&](const auto& name) { return ("::" + qualified).ends_with("::" + name); }))
                found.push_back(describe_function(*function, qualified));
        } else if (isa<NamespaceDecl, LinkageSpecDecl, RecordDecl>(declaration)) {
            find_functions(*cast<DeclContext>(declaration), names, found);
        }
    }
}

} // namespace

int main(int argc, char** argv) {
    return pest::instrument::run_tool(argc, argv, [](const auto& names, ASTContext& context, auto&) {
        json::Array found;
        find_functions(*context.getTranslationUnitDecl(), names, found);
        llvm::outs() << json::Value(std::move(found));
    });
}
