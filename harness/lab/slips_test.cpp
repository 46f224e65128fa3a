#include "lab/slips.hpp"
#include "testing/testing.hpp"

using namespace pest;

TEST_CASE("a slip is an edit that a programmer might make") {
    using enum MutationOperator;
    const auto is_slip = [](MutationOperator kind, const char* right, const char* wrong) {
        return !slip_of({.kind = kind, .original = right, .replacement = wrong}, "move(range.first, after)")
                    .empty();
    };
    CHECK(is_slip(relational, "<", "<="));
    CHECK(is_slip(arithmetic, "+", " -"));
    CHECK(is_slip(variable, "range.first", "range.last"));
    CHECK(is_slip(variable, "range.first", "after"));
    CHECK(is_slip(constant, "26UL", "25UL"));
    CHECK(is_slip(constant, "max_lines", "99"));
    CHECK(is_slip(constant, "Failure::match", "Failure::undo"));
    CHECK_FALSE(is_slip(unary, "range.first", "~range.first"));
    CHECK_FALSE(is_slip(arithmetic, "+", "%"));
    CHECK_FALSE(is_slip(variable, "range.first", "max_lines"));
    CHECK_FALSE(is_slip(constant, "26", "-1"));
    CHECK_FALSE(is_slip(constant, "'p'", "'\\0'"));
    CHECK(is_stray_sign({.kind = unary, .original = "a", .replacement = " -a"}));
}
