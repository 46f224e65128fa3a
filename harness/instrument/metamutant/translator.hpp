// Makes an island's nodes, in the order in which Clang's code evaluates them.
#pragma once

#include "instrument/metamutant/island.hpp"
#include "instrument/metamutant/subscripts.hpp"

namespace pest::instrument {

using NodeIndex = std::uint16_t;
inline constexpr tables::Type pointer_type{tables::Kind::pointer, 64};

class Translator {
  public:
    Translator(Surroundings around, const clang::Expr* root, const IslandOptions& options)
        : around_(around), source_(around.source) {
        made.root = root;
        made.island.variables = options.variables;
    }

    bool usable(const clang::Expr* expression) const;
    NodeIndex value(const clang::Expr* expression, int binding, bool tested = false);
    NodeIndex convert(NodeIndex operand, tables::Type from, tables::Type to);
    std::optional<NodeIndex> assignment(const clang::Expr* expression);
    NodeIndex add(tables::Node node, Origin origin = {});

    Translation made;

  private:
    tables::Type type(const clang::Expr* expression) const { return *source_.scalar(expression->getType()); }
    NodeIndex cast(const clang::CastExpr* cast, Origin origin);
    std::optional<NodeIndex> unary(const clang::UnaryOperator* unary, Origin origin);
    std::optional<NodeIndex> binary(const clang::BinaryOperator* binary, Origin origin);
    std::optional<NodeIndex> choice(const clang::ConditionalOperator* choice, Origin origin);
    std::optional<NodeIndex> pure_call(const clang::CallExpr* call, Origin origin);
    NodeIndex read(const clang::Expr* lvalue, Origin origin);
    NodeIndex array(const clang::Expr* lvalue);
    bool addressable(const clang::Expr* lvalue) const;
    NodeIndex address(const clang::Expr* lvalue);
    std::optional<tables::Bits> stepping(const clang::Expr* pointer, bool accessed) const {
        return usable(pointer) ? pointer_step(source_, pointer, accessed) : std::nullopt;
    }
    NodeIndex variable(const std::string& text, clang::QualType spelled, tables::Type type, Origin origin);
    NodeIndex leaf(const clang::Expr* expression, tables::Type type, Origin origin,
                   const std::string& prefix = "");
    bool has_room_for_variable() const { return made.island.variables.size() + 1 < tables::max_variables; }
    bool can_pass(const std::optional<Readable>& variable) const;
    void forget_inputs(std::size_t from);

    Surroundings around_;
    const Source& source_;
};

} // namespace pest::instrument
