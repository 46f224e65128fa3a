// A mutant that some test kills must never be called equivalent, or be left unrun on that test.
#include "mutation/analysis_testing.hpp"

using namespace pest;
using namespace pest::testing;

namespace {

// `edit` is a piece of the mutated file.
void check_killed_and_unproved(Analysed& analysed, const char* edit, Proofs effort) {
    CAPTURE(edit);
    const std::size_t mutant = analysed.mutant(edit);
    CHECK(analysed.mutate({.proofs = Proofs::none}).outcomes[mutant].status == MutantStatus::killed);
    CHECK(prove_equivalent(analysed.metamutant, {mutant}, effort, 1).front().empty());
}

} // namespace

TEST_CASE("a static function under test is not optimised away in a proof") {
    Analysed analysed(function_module("hidden.c",
                                      "static int g;\nstatic int get(void) { return g + 1; }\n"
                                      "static int subject(int a, int b) { g = a; return get() * b; }"),
                      integer_pairs(1, 2));
    check_killed_and_unproved(analysed, "-g + 1", Proofs::quick);
    check_killed_and_unproved(analysed, "get() + b", Proofs::full);
}

TEST_CASE("a header's mutant is equivalent only if it is so in each file") {
    const Files files({{"oracle.c", "#include \"count.h\"\nint other(int);\n"
                                    "int oracle(int a, int b) { return get() + other(a) + b; }\n"},
                       {"other.c", "#include \"count.h\"\nint other(int a) { g = a; return get(); }\n"},
                       {"count.h", "static int g;\nstatic int get(void) { return g + 1; }\n"}});
    const auto file = [&](const char* name) {
        return SourceFile{files.path() / name, read_file(files.path() / name)};
    };
    Analysed analysed({.name = "count",
                       .oracle = {.files = {file("oracle.c"), file("other.c")},
                                  .headers = {file("count.h")},
                                  .function = "oracle"}},
                      integer_pairs(1, 2));
    check_killed_and_unproved(analysed, "-g + 1", Proofs::full);
}

TEST_CASE("a store is not dead if a type's size reads it") {
    Analysed analysed(function_module("rows.c", "int subject(int a, int b) { int t[9] = {0, 1, 2, 3, 4};\n"
                                                "int n = b + 1; int (*m)[n] = (void*)t; return m[1][a]; }"),
                      integer_pairs(1, 2));
    check_killed_and_unproved(analysed, "n = b + 2", Proofs::none);
}

TEST_CASE("a store is not dead if a reference, a lambda or a handler can tell") {
    Analysed analysed(function_module("seen.cpp", R"(#include <array>
static int alias(int a, int b) { int x = a; int& r = ++x; x = b; return r; }
static bool big(int a) { const int k = 1; return [](int x) { return x > k; }(a); }
static void check(int i) { const std::array<int, 2> t{}; int unused; unused = t.at(i); }
int subject(int a, int b) { try { check(a); } catch (...) { return -1; } return alias(a, b) + big(b); })"),
                      integer_pairs(1, 2));
    CHECK(analysed.metamutant.mutants[analysed.mutant("k = 2")].proof.empty());
    const MutationResult result = analysed.mutate({.proofs = Proofs::none, .own_builds = false});
    for (const char* edit : {"x = -b", "unused; (void)0"}) {
        CAPTURE(edit);
        CHECK(result.outcomes[analysed.mutant(edit)].status == MutantStatus::killed);
        CHECK(analysed.metamutant.mutants[analysed.mutant(edit)].proof.empty());
    }
}

TEST_CASE("setting errno is an effect in a program that reads it") {
    Analysed analysed(function_module("domain.c", "#include <errno.h>\n#include <math.h>\n"
                                                  "int subject(int a, int b) { double d; d = sqrt(b - 2);\n"
                                                  "int big = log(a) > 100; return big + errno; }"),
                      integer_pairs(1, 2));
    check_killed_and_unproved(analysed, "log(-a)", Proofs::none);
    check_killed_and_unproved(analysed, "d; (void)0", Proofs::none);
}
