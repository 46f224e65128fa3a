#include "instrument/tool.hpp"

#include <algorithm>
#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/Utils.h>
#include <stdexcept>

namespace pest::instrument {
namespace {

struct Consumer : clang::ASTConsumer {
    std::function<void(clang::ASTContext&)> parsed;
    void HandleTranslationUnit(clang::ASTContext& context) override { parsed(context); }
};

struct Action : clang::ASTFrontendAction {
    std::function<void(clang::ASTContext&)> parsed;
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance&,
                                                          llvm::StringRef) override {
        auto consumer = std::make_unique<Consumer>();
        consumer->parsed = parsed;
        return consumer;
    }
};

} // namespace

int run_tool(int argc, char** argv, const Analysis& analyse) {
    char** const end = argv + argc;
    char** const dashes = std::find(argv, end, std::string_view("--"));
    const std::vector<const char*> command(dashes + 1, end);
    std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(command);
    if (!invocation)
        return 1;
    clang::CompilerInstance compiler;
    compiler.setInvocation(std::move(invocation));
    compiler.createDiagnostics();

    bool refused = false;
    Action action;
    action.parsed = [&](clang::ASTContext& context) {
        if (compiler.getDiagnostics().hasErrorOccurred())
            return;
        try {
            analyse({argv + 1, dashes}, context, compiler);
        } catch (const std::runtime_error& error) {
            llvm::errs() << error.what() << '\n';
            refused = true;
        }
    };
    const bool compiled = compiler.ExecuteAction(action);
    return refused ? 2 : compiled ? 0 : 1;
}

} // namespace pest::instrument
