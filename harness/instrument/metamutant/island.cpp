#include "instrument/metamutant/island.hpp"

#include "instrument/metamutant/translator.hpp"

namespace pest::instrument {

using namespace clang;

namespace {

// What both kinds of island need once their nodes are there.
std::optional<Translation> finished(const Source& source, Translation made, QualType type) {
    IslandPlan& island = made.island;
    island.bytes = *source.bytes(made.root);
    island.unique = any_within(made.root, [](const Stmt* part) { return isa<LambdaExpr, StmtExpr>(part); });
    if (const QualType element = type->getPointeeType();
        !element.isNull() && element->isObjectType() && !element->isIncompleteType())
        island.stride = source.context().getTypeSizeInChars(element).getQuantity();
    if (island.unique && island.spelling.empty())
        return std::nullopt;
    return made;
}

} // namespace

std::optional<Translation> translate_value(Surroundings around, const Expr* expression,
                                           const IslandOptions& options) {
    const Source& source = around.source;
    Translator translator(around, expression, options);
    if (!expression->isPRValue() || !translator.usable(expression))
        return std::nullopt;
    Translation& made = translator.made;
    IslandPlan& island = made.island;
    const QualType type = expression->getType();
    const Expr* written = expression->IgnoreImplicitAsWritten();
    made.effects = around.effects.has(expression);
    island.truth = options.truth;
    island.result = options.truth ? tables::Type{} : options.stored.value_or(*source.scalar(type));
    island.natural =
        options.truth ? island.result : source.scalar(written->getType()).value_or(island.result);
    island.spelling = options.truth && !source.cplusplus() ? "int" : source.spelling(type);
    if (island.spelling.empty() && !source.scalar(written->getType()) && !written->getType()->isArrayType())
        return std::nullopt;
    // __typeof__ of a null constant is no pointer type.
    if (island.spelling.empty() && type->isPointerType() && written->getType()->isIntegerType())
        return std::nullopt;
    translator.convert(translator.value(expression, options.binding, options.truth), *source.scalar(type),
                       island.result);
    return finished(source, std::move(made), type);
}

std::optional<Translation> translate_assignment(Surroundings around, const Expr* assignment,
                                                const IslandOptions& options) {
    Translator translator(around, assignment, options);
    Translation& made = translator.made;
    made.effects =
        llvm::any_of(assignment->children(), [&](const Stmt* side) { return around.effects.has(side); });
    if (!around.source.bytes(assignment) || !translator.assignment(assignment))
        return std::nullopt;
    IslandPlan& island = made.island;
    island.result = island.natural = island.nodes.back().type;
    island.spelling = around.source.spelling(assignment->getType());
    const auto* step = dyn_cast<UnaryOperator>(assignment);
    island.postfix = step && step->isPostfix();
    return finished(around.source, std::move(made), assignment->getType());
}

} // namespace pest::instrument
