#include "base/error.hpp"
#include "mutation/analysis_testing.hpp"
#include "mutation/selection.hpp"

#include <algorithm>

using namespace pest;
using namespace pest::testing;

TEST_CASE("logging and assertions are known by their names") {
    for (const char* helper :
         {"LOG(INFO) << a", "log_error(\"%d\", a)", "fprintf(stderr, \"%d\", a)", "std::cerr << a",
          "spdlog::info(a)", "expects(a > 0)", "FMT_ASSERT(a, \"\")", "Tracev((stderr, a))"})
        CHECK_MESSAGE(is_helper_call(helper), helper);
    for (const char* other :
         {"fprintf(out, \"%d\", a)", "login(a)", "append_log(a)", "catalog(a)", "std::cout << a",
          "throw assertion_error(a)", "check_password(a)", "log.push_back(a)"})
        CHECK_MESSAGE(!is_helper_call(other), other);
}

TEST_CASE("comments, filters and samples choose mutants") {
    const Module module = function_module("choose.c", "static int twice(int a) { return a + a; }\n"
                                                      "int subject(int a) {\n"
                                                      "    a += 1; // pest: ignore, since nothing shows it\n"
                                                      "    /* pest: ignore */\n"
                                                      "    a += 2;\n"
                                                      "    a += 3;\n"
                                                      "    // pest: off\n"
                                                      "    a += 4;\n"
                                                      "    // pest: on\n"
                                                      "    return twice(a);\n"
                                                      "}\n");
    const Metamutant metamutant = build_metamutant(module, module.oracle, {.light = true});
    const auto lines = [&](const Selection& selection) {
        const Selected selected = select_mutants(metamutant, selection);
        std::set<int> found;
        for (std::size_t mutant = 0; mutant < selected.mutants.size(); ++mutant)
            if (selected.mutants[mutant])
                found.insert(metamutant.mutants[mutant].span.line);
        return found;
    };
    CHECK(lines({}) == std::set{1, 6, 10});
    CHECK(lines({.functions = {"tw*"}}) == std::set{1});
    CHECK(lines({.operators = {MutationOperator::deletion}}) == std::set{6});
    CHECK(std::ranges::count(select_mutants(metamutant, {.sample = 5}).mutants, true) == 5);
    const Selected accepting = select_mutants(metamutant, {.accepted = {metamutant.mutants[0].id}});
    CHECK((accepting.accepted == 1 && !accepting.mutants[0]));
}

TEST_CASE("a file of accepted survivors is a list or PEST's own CSV") {
    const Files files({{"list", "\xef\xbb\xbf# why\r\nm0123456789a # no effect\r\n\r\n"},
                       {"csv", "id,file,original\nm0123456789a,a.c,\"f(a,\n  b)\"\nm0123456789b,a.c,x\n"},
                       {"typo", "m0123456789a\nm0123\n"}});
    CHECK(read_accepted(files / "list") == std::set<std::string>{"m0123456789a"});
    CHECK(read_accepted(files / "csv") == std::set<std::string>{"m0123456789a", "m0123456789b"});
    CHECK_THROWS_WITH_AS(read_accepted(files / "typo"), doctest::Contains("typo:2:"), Error);
}
