// Which bytes of the instrumented file a piece of syntax is.
#pragma once

#include "instrument/library.hpp"
#include "instrument/metamutant/plan.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Lexer.h>

namespace pest::instrument {

class Source {
  public:
    Source(clang::ASTContext& context, clang::FileID file);

    // Empty unless the range is exactly some text of the file, in which any macro is used whole.
    std::optional<Bytes> bytes(clang::SourceRange range) const;
    std::optional<Bytes> bytes(const clang::Stmt* statement) const {
        return bytes(statement->getSourceRange());
    }
    // Empty unless the token is written in the file, outside any macro.
    std::optional<Bytes> token(clang::SourceLocation at) const;
    // The text of the file that the range comes from, macros and all.
    std::optional<Bytes> origin(clang::SourceRange range) const;
    // The offset just past the next token from `at` on, if that is a semicolon; otherwise 0.
    std::size_t past_semicolon(std::size_t at) const;

    std::string_view text() const { return text_; }
    std::string text(Bytes bytes) const {
        return std::string(text_.substr(bytes.begin, bytes.end - bytes.begin));
    }
    SourceSpan span(Bytes bytes) const;
    std::size_t count_identifier(Bytes within, llvm::StringRef name) const;

    clang::ASTContext& context() const { return context_; }
    bool cplusplus() const { return context_.getLangOpts().CPlusPlus; }

    // Empty for any type that the probes cannot hold: objects, long double, 128-bit and vector types.
    std::optional<tables::Type> scalar(clang::QualType type) const;
    // Empty unless built-in types alone make it up. Arrays decay.
    std::string spelling(clang::QualType type) const;

  private:
    clang::Lexer lexer_at(std::size_t offset) const;

    clang::ASTContext& context_;
    const clang::SourceManager& files_;
    clang::FileID file_;
    std::string_view text_;
};

// The type of an lvalue's object, which for a bit-field is narrower than it says.
std::optional<tables::Type> stored_type(const Source& source, const clang::Expr* lvalue);

// Empty if it is no constant, or works one out by a call.
std::optional<tables::Bits> constant_value(const Source& source, const clang::Expr* expression);

} // namespace pest::instrument
