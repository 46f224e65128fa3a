// Testability transformations (Harman): source to source, on a copy of a program.
#pragma once

#include "corpus/module.hpp"

#include <set>

namespace pest {

struct Transformation {
    const char* name;
    const char* summary;
};
const std::vector<Transformation>& transformations();

struct TransformPlan {
    std::set<std::string> names;
    double width = 16;                 // for `widen`: the branch distance of a near neighbour
    std::vector<fs::path> only_linked; // files to leave alone

    bool has(const std::string& name) const { return names.contains(name); }
    std::string text() const; // as parse_transform_plan takes it
};

inline constexpr const char* usual_transformations = "flags+nesting+exceptions";
inline constexpr double widest_neighbourhood = 1e9;

// Names joined by + or commas, or `none`. Throws an Error for an unknown name or a pair that conflicts.
TransformPlan parse_transform_plan(std::string_view text);

// A place that was changed, or left alone for a reason.
struct TransformNote {
    fs::path file;
    unsigned line = 0; // in the original
    unsigned column = 0;
    std::string transformation;
    bool changed = false;
    std::string text;
};

struct Transformed {
    Program program;
    std::vector<TransformNote> notes; // in order of place
};

// `program` is the module's oracle or a variant. `state` only lists its variables: see call_sequence.hpp.
Transformed transform_program(const Module& module, const Program& program, const TransformPlan& plan);

} // namespace pest
