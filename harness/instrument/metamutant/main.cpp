// metamutant [--scope] [--errno] [--header PATH [--shared]]: prints the Listing of the main file, or of a
// header that it includes.
#include "instrument/metamutant/walker.hpp"
#include "instrument/metamutant/wire.hpp"
#include "instrument/tool.hpp"

#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/FileManager.h>
#include <clang/Basic/SourceManager.h>

namespace pest::instrument {

using namespace clang;

namespace {

// The others may instantiate it with types that this file does not show.
constexpr const char* shared_template_reason = "a template in a header that several files include";

// Whether the function's text, under another name, is another function that does the same.
bool can_be_copied(const FunctionDecl& function) {
    const auto* method = dyn_cast<CXXMethodDecl>(&function);
    return function.getIdentifier() && !function.isTemplated() && !function.getQualifier() &&
           function.getTemplatedKind() == FunctionDecl::TK_NonTemplate && !function.getFriendObjectKind() &&
           !(method && (method->isVirtual() || method->getParent()->isLocalClass()));
}

std::size_t function_number(Walk& walk, const FunctionDecl& function, Bytes bytes) {
    auto& functions = walk.plan.functions;
    const auto found =
        llvm::find_if(functions, [&](const auto& other) { return other.span.end == bytes.end; });
    if (found != functions.end())
        return found - functions.begin();
    std::string name = function.getQualifiedNameAsString();
    for (const std::string_view noise = "(anonymous namespace)::"; name.find(noise) != name.npos;)
        name.erase(name.find(noise), noise.size());
    const Bytes word =
        can_be_copied(function) ? walk.source.token(function.getLocation()).value_or(Bytes{}) : Bytes{};
    functions.push_back({name, walk.source.span(bytes), word.begin, word.end});
    return functions.size() - 1;
}

void walk_function(Walk& walk, const FunctionDecl& function) {
    if (!function.doesThisDeclarationHaveABody() || !function.getBody() || function.isImplicit() ||
        function.isDefaulted())
        return;
    if (function.isDependentContext()) {
        walk.templates.push_back(&function);
        return;
    }
    const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
    const FunctionDecl& written = pattern ? *pattern : function;
    const auto bytes = walk.source.origin(written.getSourceRange());
    if (!bytes)
        return;
    const std::size_t number = function_number(walk, written, *bytes);
    const char* problem =
        pattern && walk.shared                       ? shared_template_reason
        : function.isConsteval()                     ? "a consteval function"
        : isa<CoroutineBodyStmt>(function.getBody()) ? "a coroutine"
        : llvm::any_of(written.parameters(), [](const ParmVarDecl* each) { return each->isParameterPack(); })
            ? "a variadic template"
            : nullptr;
    if (problem)
        walk.skip(function.getBody()->getSourceRange(), LocationKind::call, number, problem);
    else
        FunctionWalker(walk, function, number).run();
}

void skip_what_cannot_run(Walk& walk) {
    const Source& source = walk.source;
    for (const FunctionDecl* function : walk.compile_time)
        if (const auto bytes = source.origin(function->getSourceRange()))
            for (LocationPlan& location : walk.plan.locations)
                if (bytes->begin <= location.bytes.begin && location.bytes.end <= bytes->end)
                    location.skipped = compile_time_reason;
    for (const FunctionDecl* function : walk.templates) {
        const auto bytes = source.origin(function->getSourceRange());
        const std::size_t known = walk.plan.functions.size();
        if (bytes && function_number(walk, *function, *bytes) == known)
            walk.skip(function->getBody()->getSourceRange(), LocationKind::call, known,
                      walk.shared ? shared_template_reason : "a template that is never instantiated");
    }
}

FileID file_to_list(const std::vector<std::string>& arguments, SourceManager& files) {
    const auto option = llvm::find(arguments, "--header");
    if (option == arguments.end())
        return files.getMainFileID();
    const auto entry = files.getFileManager().getOptionalFileRef(*std::next(option));
    return entry ? files.translateFile(*entry) : FileID();
}

void print_listing(const std::vector<std::string>& arguments, ASTContext& context, CompilerInstance&) {
    const FileID file = file_to_list(arguments, context.getSourceManager());
    if (file.isInvalid()) // this file does not include the header
        return;
    const Source source(context, file);
    Walk walk{source, llvm::is_contained(arguments, "--scope"), llvm::is_contained(arguments, "--shared"),
              Effects(llvm::is_contained(arguments, "--errno"))};
    walk.plan = {source.text(), source.cplusplus(), [&](Bytes bytes) { return source.span(bytes); }, {{}}};
    walk.declaration(context.getTranslationUnitDecl());
    skip_what_cannot_run(walk);
    Listing listing = make_listing(walk.plan);
    wire::Writer writer;
    wire::transfer(writer, listing);
    llvm::outs() << writer.bytes;
}

} // namespace

void Walk::skip(SourceRange range, LocationKind kind, std::size_t function, const std::string& reason) {
    const auto bytes = source.origin(range);
    // One entry stands for all that a macro expands to.
    if (bytes && (plan.locations.empty() || plan.locations.back().bytes != *bytes))
        plan.locations.push_back({.bytes = *bytes, .kind = kind, .function = function, .skipped = reason});
}

void Walk::find_compile_time_calls(const Stmt* code) {
    any_within(code, [&](const Stmt* part) {
        const auto* call = dyn_cast<CallExpr>(part);
        const FunctionDecl* callee = call ? call->getDirectCallee() : nullptr;
        if (callee && callee->getDefinition() && compile_time.insert(callee->getDefinition()).second)
            find_compile_time_calls(callee->getBody());
        return false;
    });
}

// A named number is no location: it never runs, and is mutated where it is used.
void Walk::static_initialiser(const VarDecl& variable, std::size_t function) {
    if (variable.isConstexpr())
        find_compile_time_calls(variable.getInit());
    const bool named_number =
        variable.getType().isConstQualified() && variable.getType()->isArithmeticType() &&
        !variable.getInit()->isValueDependent() && constant_value(source, variable.getInit());
    if (!named_number && has_written_initialiser(variable))
        skip({variable.getLocation(), variable.getEndLoc()}, LocationKind::initialiser, function,
             "a static or constexpr initialiser");
}

void Walk::declaration(const Decl* declared) {
    if (!declared || source.context().getSourceManager().isInSystemHeader(declared->getLocation()) ||
        !visited.insert(declared).second)
        return;
    if (const auto* function = dyn_cast<FunctionDecl>(declared)) {
        walk_function(*this, *function);
    } else if (const auto* generic = dyn_cast<FunctionTemplateDecl>(declared)) {
        declaration(generic->getTemplatedDecl());
        for (const FunctionDecl* instance : generic->specializations())
            declaration(instance->getDefinition());
    } else if (const auto* generic_class = dyn_cast<ClassTemplateDecl>(declared)) {
        declaration(generic_class->getTemplatedDecl());
        for (const Decl* instance : generic_class->specializations())
            declaration(instance);
    } else if (const auto* companion = dyn_cast<FriendDecl>(declared)) {
        declaration(companion->getFriendDecl());
    } else if (const auto* variable = dyn_cast<VarDecl>(declared)) {
        if (variable->hasInit() && !variable->isTemplated())
            static_initialiser(*variable, 0);
        any_within(variable->getInit(), [&](const Stmt* part) {
            // Only the outermost: a function's walk finds the lambdas in it.
            if (const auto* closure = dyn_cast<LambdaExpr>(part);
                closure && !closure->getLambdaClass()->getDeclContext()->isFunctionOrMethod())
                declaration(closure->getCallOperator());
            return false;
        });
    } else if (const auto* record = dyn_cast<CXXRecordDecl>(declared); record && record->isLambda()) {
        return;
    } else if (const auto* members = dyn_cast<DeclContext>(declared)) {
        for (const Decl* member : members->decls())
            declaration(member);
    }
}

} // namespace pest::instrument

int main(int argc, char** argv) {
    return pest::instrument::run_tool(argc, argv, pest::instrument::print_listing);
}
