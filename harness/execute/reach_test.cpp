#include "execute/engine_testing.hpp"
#include "execute/input_model.hpp"
#include "execute/reach.hpp"

#include <algorithm>
#include <cstring>

using namespace pest;
using namespace pest::testing;

namespace {

// How many cells each variant needed; the verdicts must be those of running them all.
std::vector<std::size_t> cells_needed(const Module& module, const std::vector<Subject>& variants,
                                      const Tests& tests) {
    Batch batch(module);
    batch.load(tests);
    Reach reach(batch, variants);
    reach.trace(2);
    std::vector<std::size_t> needed;
    for (std::size_t variant = 0; variant < variants.size(); ++variant) {
        Runner runner(batch, variants[variant]);
        std::vector<Verdict> pruned(tests.size());
        needed.push_back(reach.judge(variant, runner, 0, pruned));
        CHECK_MESSAGE(std::ranges::equal(pruned, runner.run()), module.name, " variant ", variant);
    }
    return needed;
}

} // namespace

TEST_CASE("only the tests that enter changed code are run, and a changed global spares none") {
    const std::string oracle =
        "int scale = 2; static int early; static const char* word(void) { return \"ab\"; }\n"
        "__attribute__((constructor)) static void start(void) { early = 1; }\n"
        "int f(int a) { if (a == 0) return word()[1]; if (a == 1) { int t = a; return t; }\n"
        "return a * scale + early; }";
    const Module module = module_of("a.c", oracle);
    std::vector<Subject> variants;
    for (const auto& [from, to] : {std::pair{"\"ab\"", "\"ac\""},
                                   {"int t = a;", "int u = 5, t = u;"},
                                   {"* scale", "- scale"},
                                   {"scale = 2", "scale = 3"},
                                   {"early = 1", "early = 0"},
                                   {"int scale", "long scale"}}) {
        const std::string text = std::string(oracle).replace(oracle.find(from), std::strlen(from), to);
        variants.push_back(build_subject(module, program_of("a.c", text)));
    }
    CHECK(cells_needed(module, variants, tests_of({"0", "1", "1", "2", "3", "4"})) ==
          std::vector<std::size_t>{1, 2, 3, 6, 6, 6});
}

TEST_CASE("pruning changes no verdict in the corpus") {
    for (const std::string& name : built_in_modules()) {
        const Module module = load_module(name);
        Tests tests;
        for (const Variant& variant : module.variants)
            tests.add(variant.witness.value());
        const auto model = load_input_model(module);
        Random random(3);
        while (tests.size() < 500)
            tests.add(random_test(*model, random));
        cells_needed(module, build_variants(module, default_jobs()), tests);
    }
}
