#include "instrument/metamutant/source.hpp"

#include <bit>
#include <clang/Basic/SourceManager.h>

namespace pest::instrument {

using namespace clang;
using tables::Kind;

Source::Source(ASTContext& context, FileID file)
    : context_(context), files_(context.getSourceManager()), file_(file), text_(files_.getBufferData(file)) {}

std::optional<Bytes> Source::token(SourceLocation at) const {
    if (at.isInvalid() || at.isMacroID() || files_.getFileID(at) != file_)
        return std::nullopt;
    const std::size_t begin = files_.getFileOffset(at);
    return Bytes{begin, begin + Lexer::MeasureTokenLength(at, files_, context_.getLangOpts())};
}

std::optional<Bytes> Source::bytes(SourceRange range) const {
    SourceLocation first = range.getBegin();
    SourceLocation last = range.getEnd();
    if (first.isMacroID() && !Lexer::isAtStartOfMacroExpansion(first, files_, context_.getLangOpts(), &first))
        return std::nullopt;
    if (last.isMacroID()) {
        // The second half of >> is given a macro's location.
        if (const CharSourceRange split = files_.getImmediateExpansionRange(last); split.isCharRange())
            last = split.getBegin();
        else if (!Lexer::isAtEndOfMacroExpansion(last, files_, context_.getLangOpts(), &last))
            return std::nullopt;
    }
    const auto begin = token(first);
    const auto end = token(last);
    if (!begin || !end || end->end <= begin->begin)
        return std::nullopt;
    return Bytes{begin->begin, end->end};
}

std::optional<Bytes> Source::origin(SourceRange range) const {
    return range.isValid() ? bytes(files_.getExpansionRange(range).getAsRange()) : std::nullopt;
}

SourceSpan Source::span(Bytes bytes) const {
    const auto line = [&](std::size_t at) { return static_cast<int>(files_.getLineNumber(file_, at)); };
    const auto column = [&](std::size_t at) { return static_cast<int>(files_.getColumnNumber(file_, at)); };
    return {0,
            bytes.begin,
            bytes.end,
            line(bytes.begin),
            column(bytes.begin),
            line(bytes.end - 1),
            column(bytes.end - 1) + 1};
}

Lexer Source::lexer_at(std::size_t offset) const {
    return {files_.getLocForStartOfFile(file_), context_.getLangOpts(), text_.data(), text_.data() + offset,
            text_.data() + text_.size()};
}

std::size_t Source::past_semicolon(std::size_t at) const {
    Token next;
    lexer_at(at).LexFromRawLexer(next);
    return next.is(tok::semi) ? files_.getFileOffset(next.getEndLoc()) : 0;
}

std::size_t Source::count_identifier(Bytes within, llvm::StringRef name) const {
    Lexer lexer = lexer_at(within.begin);
    std::size_t count = 0;
    for (Token word; !lexer.LexFromRawLexer(word) && files_.getFileOffset(word.getLocation()) < within.end;)
        count += word.is(tok::raw_identifier) && word.getRawIdentifier() == name;
    return count;
}

std::optional<tables::Type> Source::scalar(QualType type) const {
    if (type.isNull() || type->isDependentType() || type->isVariablyModifiedType() || type->isBitIntType())
        return std::nullopt;
    if (type->isPointerType())
        return tables::Type{Kind::pointer, 64};
    if (type->isSpecificBuiltinType(BuiltinType::Float))
        return tables::Type{Kind::floating, 32};
    if (type->isSpecificBuiltinType(BuiltinType::Double))
        return tables::Type{Kind::floating, 64};
    if (!type->isIntegralOrEnumerationType() || context_.getTypeSize(type) > 64)
        return std::nullopt;
    if (context_.getIntWidth(type) == 1)
        return tables::Type{Kind::boolean, 1};
    return tables::Type{type->isSignedIntegerOrEnumerationType() ? Kind::signed_integer
                                                                 : Kind::unsigned_integer,
                        static_cast<std::uint8_t>(context_.getTypeSize(type))};
}

std::string Source::spelling(QualType type) const {
    if (type->isArrayType())
        type = context_.getArrayDecayedType(type);
    type = type.getCanonicalType().getUnqualifiedType();
    if (const auto* enumeration = type->getAs<EnumType>(); enumeration && !cplusplus())
        return spelling(enumeration->getDecl()->getIntegerType());
    QualType base = type;
    while (base->isPointerType())
        base = base->getPointeeType();
    if (type->isBooleanType())
        return cplusplus() ? "bool" : "_Bool";
    return base->isBuiltinType() && !base->isNullPtrType() ? type.getAsString(context_.getPrintingPolicy())
                                                           : "";
}

std::optional<tables::Type> stored_type(const Source& source, const Expr* lvalue) {
    auto type = source.scalar(lvalue->getType());
    if (const FieldDecl* field = lvalue->getSourceBitField(); type && field && type->kind != Kind::boolean)
        type->bits = std::min<unsigned>(type->bits, field->getBitWidthValue(source.context()));
    return type;
}

std::optional<tables::Bits> constant_value(const Source& source, const Expr* expression) {
    Expr::EvalResult result;
    if (expression->isValueDependent() ||
        any_within(expression, [](const Stmt* part) { return isa<CallExpr>(part); }) ||
        !expression->EvaluateAsRValue(result, source.context()) || result.HasSideEffects ||
        result.HasUndefinedBehavior)
        return std::nullopt;
    if (result.Val.isInt())
        return result.Val.getInt().extOrTrunc(64).getZExtValue();
    if (result.Val.isFloat())
        return std::bit_cast<tables::Bits>(result.Val.getFloat().convertToDouble());
    return std::nullopt;
}

} // namespace pest::instrument
