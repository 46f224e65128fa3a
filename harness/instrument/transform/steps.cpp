// Turns the search for the worst and the best case into two branches that a search climbs towards and never
// reaches (Harman, section 4).
#include "instrument/transform/transformations.hpp"

#include <fmt/core.h>

namespace pest::transform {

void add_step_targets(Rewrite& rewrite) {
    for (const Function& function : rewrite.tree.functions) {
        if (!function.entry || !function.editable)
            continue;
        if (function.referenced) {
            rewrite.left(*function.body,
                         "the program itself calls the function, so a return need not end the run");
            continue;
        }
        const std::string judge = rewrite.fresh_name("judge_steps");
        rewrite.declare_globally(
            fmt::format("static void {}(const long* at_start) {{\n"
                        "const long steps = *at_start - __pest_steps;\n"
                        "if (steps > 1000000000000L) {{ /* the worst case is nearest */ }}\n"
                        "if (steps < 0) {{ /* the best case is nearest */ }}\n}}",
                        judge));
        rewrite.insert_at_start(function,
                                fmt::format("const long {} __attribute__((cleanup({}))) = __pest_steps;",
                                            rewrite.fresh_name("steps_at_start"), judge));
        rewrite.changed(*function.body, "targets: the most steps and the fewest");
    }
}

} // namespace pest::transform
