#include "execute/engine_testing.hpp"

#include <pest/random.hpp>

using namespace pest;
using namespace pest::testing;

namespace {

// Generated sequences of tests, each of which spoils some state, answer as they do in a process each.
void check_nothing_is_left_over(const std::string& file, int kinds, bool memory_checks) {
    Module module = module_of(file, read_file(source_folder() / "harness/execute/cases/leftovers" / file));
    module.limits.oracle_steps = 100'000;
    module.memory.checks = memory_checks;
    Random random(7);
    Tests tests;
    for (int test = 0; test < 20 * kinds; ++test) {
        const auto kind = random.integer(0, kinds - 1);
        tests.add(fmt::format("{} {}", kind, random.integer(0, 3) * 33));
    }
    Batch in_place(module);
    Batch fresh(module, Isolation::process);
    in_place.load(tests);
    fresh.load(tests);
    CHECK(fresh.invalid_count() < tests.size() / (memory_checks ? 2 : 5));
    for (std::size_t test = 0; test < tests.size(); ++test) {
        const auto summary = [&](const Batch& batch) {
            const Answer answer = batch.oracle_answer(test);
            return fmt::format("{}: {} {} [{}] in {}", tests[test], name_of(answer.verdict), answer.value,
                               answer.output, kills(answer.verdict) ? 0 : answer.steps);
        };
        CHECK(summary(in_place) == summary(fresh));
    }
}

} // namespace

TEST_CASE("no state of C or its library outlives a test") {
    for (const bool memory_checks : {true, false})
        check_nothing_is_left_over("state.c", 44, memory_checks);
}

TEST_CASE("no state of C++ or its library outlives a test") {
    check_nothing_is_left_over("state.cpp", 15, true);
}

TEST_CASE("without checks, a read past a test's end finds zeros, whatever came before") {
    Module module = module_of("a.c", "int f(const char* s) { return 0; }");
    module.memory.checks = false;
    const std::string reader =
        "int f(char* s) { while (*s) s++; int seen = s[1] + s[50]; s[50] = 1; return seen; }";
    CHECK(verdicts_of(module, reader, {std::string(100, 'x'), "5", "57", "5"}) == "pass pass pass pass");
}

TEST_CASE("an initialiser that fails is a crash on every test") {
    const Module module = module_of("a.c", "int f(int a) { return a; }");
    for (const std::string failure : {"__builtin_trap();", "exit(0);"})
        CHECK(verdicts_of(module,
                          "void exit(int); __attribute__((constructor)) void s(void) {" + failure +
                              "} int f(int a) { return a; }",
                          {"1", "x", "2"}) == "crash invalid crash");
}
