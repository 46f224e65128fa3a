#include "instrument/metamutant/subscripts.hpp"

#include <clang/AST/DeclTemplate.h>

namespace pest::instrument {

using namespace clang;
using tables::Container;

namespace {

// Another library, its debug mode or an allocator with a state would each change a name or a size here.
std::optional<Container> container_layout(const CXXRecordDecl& record) {
    const ASTContext& context = record.getASTContext();
    const auto bytes = context.getTypeSizeInChars(context.getRecordType(&record)).getQuantity();
    const auto has_field = [&](StringRef name) {
        return llvm::any_of(record.fields(), [&](const FieldDecl* each) { return each->getName() == name; });
    };
    if (record.getName() == "vector" && bytes == 24 && record.getNumBases() == 1 &&
        record.bases_begin()->getType()->getAsCXXRecordDecl()->getName() == "_Vector_base")
        return Container::vector;
    if (record.getName() == "basic_string" && bytes == 32 && has_field("_M_string_length"))
        return Container::string;
    if (record.getName() == "basic_string_view" && has_field("_M_len"))
        return Container::string_view;
    return std::nullopt;
}

} // namespace

std::optional<tables::Bits> pointer_step(const Source& source, const Expr* pointer, bool accessed) {
    const ASTContext& context = source.context();
    const QualType element = pointer->getType()->getPointeeType();
    if (element.isNull() || element->isIncompleteType() || !element->isObjectType())
        return std::nullopt;
    const tables::Bits size = context.getTypeSizeInChars(element).getQuantity();
    tables::Bits limit = 0;
    if (const auto* decay = dyn_cast<CastExpr>(pointer->IgnoreParens());
        decay && decay->getCastKind() == CK_ArrayToPointerDecay) {
        const Expr* array = decay->getSubExpr();
        if (array->getType()->isVariableArrayType())
            return std::nullopt;
        const auto* sized = context.getAsConstantArrayType(array->getType());
        if (sized && !array->isFlexibleArrayMemberLike(source.context(),
                                                       context.getLangOpts().getStrictFlexArraysLevel()))
            limit = sized->getZExtSize() + (accessed ? 0 : 1);
    }
    return size > 0 && (size | limit) >> 32U == 0 ? std::optional(size | limit << 32U) : std::nullopt;
}

std::optional<Subscript> standard_subscript(const Source& source, const Expr* lvalue) {
    const auto* call = dyn_cast<CXXOperatorCallExpr>(lvalue);
    if (!call || call->getOperator() != OO_Subscript || call->getNumArgs() != 2 || !call->isLValue() ||
        !source.token(call->getRParenLoc()))
        return std::nullopt;
    const Expr* container = call->getArg(0);
    if (const auto* to_const = dyn_cast<ImplicitCastExpr>(container);
        to_const && to_const->getCastKind() == CK_NoOp)
        container = to_const->getSubExpr();
    const auto* record =
        dyn_cast_or_null<ClassTemplateSpecializationDecl>(container->getType()->getAsCXXRecordDecl());
    if (!record || !record->isInStdNamespace() || !container->isLValue() || !source.bytes(container) ||
        call->getType()->isIncompleteType())
        return std::nullopt;

    Subscript found{
        container, call->getArg(1), tables::Op::element,
        static_cast<tables::Bits>(source.context().getTypeSizeInChars(call->getType()).getQuantity())};
    tables::Bits upper = 0;
    if (record->getName() == "array") {
        found.op = tables::Op::advance;
        upper = record->getTemplateArgs()[1].getAsIntegral().getZExtValue();
        if (upper == 0)
            return std::nullopt;
    } else if (const auto layout = container_layout(*record)) {
        upper = static_cast<tables::Bits>(*layout);
    } else {
        return std::nullopt;
    }
    if (found.value == 0 || (found.value | upper) >> 32U != 0)
        return std::nullopt;
    found.value |= upper << 32U;
    return found;
}

} // namespace pest::instrument
