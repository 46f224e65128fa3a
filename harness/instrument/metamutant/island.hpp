// Translates an expression into an island: nodes for the probes to evaluate, and its mutations.
#pragma once

#include "instrument/metamutant/scope.hpp"

namespace pest::instrument {

// How tightly an expression must bind to stand in its place without parentheses: a clang::prec::Level,
// or one of these.
inline constexpr int loosest = 0;
inline constexpr int unary_level = 100;

struct Surroundings {
    const Source& source;
    Effects& effects;
    Scope& scope;
};

// Where a node came from.
struct Origin {
    const clang::Expr* expression = nullptr; // null for one that the source does not spell
    int binding = loosest;
    bool tested = false; // only its truth matters
};

struct Translation {
    IslandPlan island;
    const clang::Expr* root = nullptr;
    bool effects = false;
    std::vector<Origin> origins;            // by node
    std::vector<const clang::Expr*> leaves; // for the walk to go on into
    std::vector<const clang::Expr*> reads;  // the variables that became nodes
};

struct IslandOptions {
    int binding = loosest;
    bool truth = false;                  // it is a predicate
    std::optional<tables::Type> stored;  // the bit-field that it is cut to
    std::vector<VariablePlan> variables; // passed first, whether it needs them or not
};

// Each is empty if the expression is not of a kind that the probes can take over.
std::optional<Translation> translate_value(Surroundings around, const clang::Expr* expression,
                                           const IslandOptions& options);
std::optional<Translation> translate_assignment(Surroundings around, const clang::Expr* assignment,
                                                const IslandOptions& options);

// Fills in translation.island.mutations, less the deletion.
void add_mutations(Surroundings around, Translation& translation);

} // namespace pest::instrument
