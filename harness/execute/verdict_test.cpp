#include "execute/engine_testing.hpp"

using namespace pest;
using namespace pest::testing;

TEST_CASE("a test that does not fit the signature is invalid, with the reason") {
    Batch batch(module_of("a.c", "double f(signed char a, unsigned b, float c) { return 6 / a + b + c; }"));
    batch.load(
        tests_of({"+1,2\t0.5", "1 2", "1 2 3 4", "128 1 1", "1 -1 1", "1 1 1e39", "1.5 1 1", "0 1 1"}));
    CHECK(batch.oracle_answer(0).value == "8.5");
    CHECK(batch.invalid_count() == 7);
    CHECK(batch.why_invalid(1) == "expected 3 values (a, b, c) but found 2");
    CHECK(batch.why_invalid(3) == "\"128\" does not fit signed char a");
    CHECK(contains(batch.why_invalid(7), "the oracle fails on it (crash"));
}

TEST_CASE("an expected answer matches by name or number, in any case") {
    Batch batch(module_of("a.c", "typedef enum { NO_SHAPE, round } Shape; Shape f(Shape s) { return s; }"));
    Tests tests;
    for (const char* expected : {" no shape ", "\u201cNo-Shape\u201d", "0", "round", "1", ""})
        tests.add("no_shape", expected);
    batch.load(tests);
    for (std::size_t test = 0; test < tests.size(); ++test)
        CHECK(batch.valid(test) == (test < 3));
}

TEST_CASE("letter case matters in a text answer, unless the module says that it does not") {
    Module module = module_of("a.c", "const char* f(const char* text) { return text; }");
    Tests tests;
    tests.add("Ab", " Ab\r\n");
    tests.add("Ab", "aB");
    for (const bool ignore_case : {false, true}) {
        module.ignore_case = ignore_case;
        Batch batch(module);
        batch.load(tests);
        CHECK(batch.valid(0));
        CHECK(batch.valid(1) == ignore_case);
    }
}

TEST_CASE("numbers are compared by value, NaN equals NaN, and a tolerance applies") {
    Module module = module_of("a.c", "double f(double x) { return x; }");
    const std::string off = "double f(double x) { return x == 0 ? -x : x + 1e-9; }";
    CHECK(verdicts_of(module, off, {"nan", "0", "inf", "1"}) == "pass pass pass wrong");
    module.tolerance.relative = 1e-6;
    CHECK(verdicts_of(module, off, {"1", "1e-9"}) == "pass wrong");
    CHECK(verdicts_of(module_of("a.c", "int f(int a) { return a / 2; }"),
                      "double f(int a) { return a / 2.0; }", {"-4", "5"}) == "pass wrong");
}

TEST_CASE("strings are compared by content, and a null one is not an empty one") {
    CHECK(verdicts_of(module_of("a.c", "const char* f(const char* s) { return s; }"),
                      "const char* f(const char* s) { return *s ? \"same\" : 0; }",
                      {"same", "sane", ""}) == "pass wrong wrong");
}

TEST_CASE("the optimiser decides no verdict") {
    const Module module = module_of("a.c", "int f(int k, int a) { return 0; }");
    const std::string variant = R"(
        int falls_off(int a) { if (a > 9) return 5; }
        int f(int k, int a) {
            int unset, cells[2] = {0, 0};
            switch (k) {
            case 0: return falls_off(a);
            case 1: return unset;
            case 2: return a + 1 > a;
            case 3: return a / -1 * 0;
            case 4: return (1 << a) * 0;
            case 5: return cells[a];
            default: return (int)(1e10 * a) * 0;
            }
        })";
    CHECK(
        verdicts_of(module, variant, {"0 1", "1 0", "2 2147483647", "3 -2147483648", "4 32", "5 2", "6 1"}) ==
        "wrong wrong pass crash crash crash crash");
}

TEST_CASE("a local is unset though a jump passes its declaration") {
    const std::string variant = R"(
        __attribute__((noinline)) void soil(void) { volatile char all[999]; for (int i = 0; i < 999; ++i) all[i] = 7; }
        __attribute__((noinline)) int jump(int k, int a) {
            switch (k) {
                volatile int early, cells[9];
            case 0: return early;
            case 1: return cells[a];
            }
            goto late;
            volatile int set = 5;
        late:
            return set;
        }
        int f(int k, int a) { soil(); return jump(k, a); })";
    CHECK(verdicts_of(module_of("a.c", "int f(int k, int a) { return 0xfdfdfdfd; }"), variant,
                      {"0 0", "1 4", "2 0"}) == "pass pass pass");
}

TEST_CASE("a function that ends its own thread exits, and other threads may end") {
    const std::string variant = R"(#include <pthread.h>
        #include <threads.h>
        void* work(void* result) { pthread_exit(result); }
        int f(int a) {
            pthread_t thread;
            void* result = 0;
            if (a == 1) pthread_exit(0);
            if (a == 2) thrd_exit(0);
            pthread_create(&thread, 0, work, &a);
            pthread_join(thread, &result);
            return result != &a;
        })";
    CHECK(verdicts_of(module_of("a.c", "int f(int a) { return 0; }"), variant, {"1", "2", "0"}) ==
          "exit exit pass");
}

TEST_CASE("calls that multiply without a loop run out of steps, also through a pointer") {
    const std::string variant = R"(
        static int direct(int n) { return n == 0 ? 0 : direct(n - 1) + direct(n - 1); }
        static int through(int n);
        namespace std { static int call(int n) { return through(n); } }
        static int (*volatile pointer)(int) = std::call;
        static int through(int n) { return n == 0 ? 0 : pointer(n - 1) + pointer(n - 1); }
        int f(int a) { return a == 0 ? direct(60) : through(60); })";
    const std::size_t by_clock = clock_verdicts();
    Module module = module_of("a.cpp", "int f(int a) { return 0; }");
    module.limits.variant_steps = 1'000'000;
    CHECK(verdicts_of(module, variant, {"0", "1"}) == "hang hang");
    CHECK(clock_verdicts() == by_clock);
}

TEST_CASE("the step budget follows the oracle's steps, to the step") {
    Module module = module_of("a.c", "int f(int a, int b) { while (a--) {} return 0; }");
    module.limits.variant_steps = 1'000'000;
    const std::string variant = "int f(int a, int b) { while (b--) {} return 0; }"; // b + 2 steps
    CHECK(verdicts_of(module, variant, {"0 999998", "0 999999", "1998 1999998", "1998 1999999"}) ==
          "pass hang pass hang");
}

TEST_CASE("the last step counts though it is a leaf function's") {
    Module module = module_of("a.c", "int f(int a) { return 0; }");
    module.limits.variant_steps = module.limits.variant_factor = 2;
    CHECK(verdicts_of(module, "int z(void) { return 0; } int f(int a) { return a ? z() + z() : z(); }",
                      {"0", "1"}) == "pass hang");
}

TEST_CASE("control.cpp can replace get_input and verify") {
    for (const std::string file : {"a.c", "a.cpp"}) {
        Module module =
            module_of(file, "int f(int square) { int x = 0; while (x * x < square) x++; return x; }");
        module.control = SourceFile{"control.cpp", R"(#include <pest/control.hpp>
            std::optional<std::tuple<int>> get_input(std::string_view test) {
                if (test.empty()) return {};
                return int(test.size());
            }
            bool verify(std::string_view test, const pest::Reply& root) {
                return root.integer * root.integer == long(test.size());
            })"};
        CHECK(verdicts_of(module, "int f(int square) { return -2; }", {"four", "x", "", "two"}) ==
              "pass wrong invalid invalid");
    }
}

TEST_CASE("after a first kill only the same mutant's cells are skipped") {
    Batch batch(module_of("a.c", "int f(int a) { return 0; }"));
    batch.load(tests_of({"0", "1", "x", "2"}));
    // The kill needs a process of its own, so the cells after it have already run in place.
    const Program variant = program_of("a.c", "int f(int a) { return a == 1 ? gettid() : a; }");
    Runner runner(batch, build_subject(batch.module(), variant), {.stop_at_first_kill = true});
    const std::vector<Cell> cells{{0, 1}, {1, 1}, {2, 1}, {3, 1}, {3, 2}, {0, 2}, {0, 3}};
    CHECK(words_of(runner.run(cells)) == "pass wrong invalid skipped wrong skipped pass");
    CHECK(runner.forked_cells() == 1);
}

TEST_CASE("only a blocked cell gets its verdict from the clock, and that is flagged") {
    Module module = module_of("a.c", "int f(int a) { return 0; }");
    module.limits.seconds = 1;
    Batch batch(module);
    batch.load(tests_of({"0", "1", "2", "3", "0"}));
    const Program variant = program_of(
        "a.c",
        "int f(int a) { if (a == 1) poll(0, 0, -1); if (a == 3) sleep(99); while (a == 2) {} return 0; }");
    Runner runner(batch, build_subject(module, variant));
    CHECK(words_of(runner.run()) == "pass hang hang hang pass");
    CHECK(runner.timed_out() == std::vector<std::size_t>{1, 3});
}

TEST_CASE("a strict build names undefined behaviour and its place") {
    const Module module = module_of("a.c", "int f(int a) {\n return a + 1; }");
    Batch batch(module);
    batch.load(tests_of({"3", "2147483647"}));
    Runner runner(batch, build_subject(module, module.oracle, {.strict = true}));
    CHECK(words_of(runner.run()) == "pass crash");
    CHECK(runner.observe({1}).detail == "a signed overflow at a.c:2:11");
}

TEST_CASE("an expected answer that verify accepts need not be the oracle's") {
    Module module =
        module_of("a.c", "int f(int square) { int x = 0; while (x * x < square) x++; return x; }");
    module.control = SourceFile{"control.cpp", R"(#include <pest/control.hpp>
        bool verify(std::string_view, const pest::Reply& oracle, const pest::Reply& root) {
            return root.integer * root.integer == oracle.integer * oracle.integer;
        })"};
    Batch batch(module);
    Tests tests;
    for (const char* expected : {"3", "-3", "4", "x"})
        tests.add("9", expected);
    batch.load(tests);
    for (std::size_t test = 0; test < tests.size(); ++test)
        CHECK(batch.valid(test) == (test < 2));
}
