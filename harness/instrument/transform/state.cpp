// Names the state variables that a sequence of calls can reach (Harman, section 6). The driver needs only the
// function's signature, so transform/call_sequence.cpp writes it.
#include "instrument/transform/transformations.hpp"

#include <fmt/core.h>

namespace pest::transform {

void list_state(Rewrite& rewrite) {
    for (const Variable& variable : rewrite.tree.variables)
        if (variable.lasting && !variable.constant && variable.in_main_file)
            rewrite.changed({.line = variable.line, .column = variable.column},
                            fmt::format("`{}` keeps its value from call to call", variable.name));
}

} // namespace pest::transform
