#include "mutation/analysis_testing.hpp"
#include "transform/transform.hpp"

#include <algorithm>

TEST_CASE("the library's queries may be evaluated twice, unless they call the program's code or set errno") {
    const auto is_repeated = [](const std::string& condition) {
        const pest::Module module = pest::testing::function_module("queries.cpp", R"(#include <algorithm>
#include <cmath>
#include <map>
struct Counted { int n; };
int comparisons;
bool operator<(Counted x, Counted y) { return ++comparisons, x.n < y.n; }
std::map<int, int> table;
int subject(int a, int b) {
    Counted x{a}, y{b};
    bool flag = )" + condition + ";\n    if (flag) return 1;\n    return 0;\n}\n");
        const auto notes = pest::transform_program(module, module.oracle, {{"flags"}}).notes;
        return std::ranges::count(notes, "the condition may have a side effect",
                                  &pest::TransformNote::text) == 0;
    };
    CHECK(is_repeated("std::max(a, b) == 7"));
    CHECK_FALSE(is_repeated("std::max(x, y).n == 7"));
    CHECK_FALSE(is_repeated("table[a] == 7"));
    CHECK_FALSE(is_repeated("sqrt(1.0 * a) == 7"));
}
