// The functions that transformed code calls. They are C89 and C++, include nothing, and their names keep them
// out of PEST's steps and branches.
#include "instrument/transform/rewrite.hpp"

namespace pest::transform {
namespace {

struct Helper {
    std::string_view name;
    std::string_view text;
};

// Each uses only those above it.
constexpr Helper helpers[] = {
    {"__pest_far",
     "static const double __pest_far = 1e12; /* the distance of what could not be evaluated */\n"},
    {"__pest_truth", "static double __pest_truth(int holds) { return holds ? 1 : -1; }\n"},
    {"__pest_eq", R"(static double __pest_eq(long double a, long double b) {
    return a == b ? 1 : a < b ? a - b : a > b ? b - a : -__pest_far;
}
)"},
    {"__pest_lt", R"(static double __pest_lt(long double a, long double b) {
    return a < b ? b - a : a >= b ? b - a - 1 : -__pest_far;
}
)"},
    {"__pest_le", R"(static double __pest_le(long double a, long double b) {
    return a <= b ? b - a + 1 : a > b ? b - a : -__pest_far;
}
)"},
    {"__pest_and",
     R"(/* The later condition counts double: short-circuit evaluation already favours the earlier. */
static double __pest_and(double a, double b) {
    return a > 0 && b > 0 ? (a < b ? a : b) : (a > 0 ? 0 : a) + (b > 0 ? 0 : 2 * b);
}
)"},
    {"__pest_or", "static double __pest_or(double a, double b) { return -__pest_and(-a, -b); }\n"},
    {"__pest_trail",
     R"(/* How a flag came by its value. For each of 0 and 1: the nearest that it came to being given that value,
   how often it escaped before it was, and the distance from escaping every time. */
struct __pest_trail {
    double nearest[2], escapes[2], cost[2];
};
)"},
    {"__pest_clear",
     "static void __pest_clear(struct __pest_trail* trail) { __builtin_memset(trail, 0, sizeof *trail); }\n"},
    {"__pest_assign", R"(static void __pest_assign(struct __pest_trail* trail, double fitness) {
    __pest_clear(trail);
    trail->nearest[fitness <= 0] = __builtin_fabs(fitness);
}
)"},
    {"__pest_guard", R"(/* The flag is about to be given `value` if `fitness` is positive. */
static void __pest_guard(struct __pest_trail* trail, int value, double fitness) {
    if (fitness > 0) {
        trail->cost[value] += fitness;
        return;
    }
    trail->escapes[value] += trail->cost[value] == 0;
    if (trail->nearest[value] == 0 || -fitness < trail->nearest[value])
        trail->nearest[value] = -fitness;
}
)"},
    {"__pest_flag", R"(static double __pest_flag(int value, const struct __pest_trail* trail) {
    double distance = trail->nearest[!value] > 0 ? trail->nearest[!value] : __pest_far;
    if (trail->cost[value] > 0 && trail->cost[value] < 1e300)
        distance = 1 / (trail->escapes[value] + 1 / (1 + __builtin_log1p(trail->cost[value])));
    return value ? distance : -distance;
}
)"},
    {"__pest_steps",
     "__attribute__((weak)) long __pest_steps; /* PEST counts it down at each loop and call */\n"},
};

} // namespace

std::string helpers_for(std::string_view code) {
    std::string text;
    for (std::size_t index = std::size(helpers); index-- > 0;)
        if (const Helper& helper = helpers[index];
            code.find(helper.name) != std::string_view::npos || text.find(helper.name) != std::string::npos)
            text.insert(0, helper.text);
    if (text.empty())
        return text;
    return "/* Added by pest transform. A fitness is positive if its condition holds, and its size is the "
           "distance\n"
           "   to the other outcome. An empty `if` is a target for a search. */\n" +
           text;
}

} // namespace pest::transform
