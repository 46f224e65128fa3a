#include "execute/input_model.hpp"
#include "execute/pruner_testing.hpp"
#include "suites/suite.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

using namespace pest;
using namespace pest::testing;

namespace {

// How many cells each variant needed; the verdicts must be those of running them all.
std::vector<std::size_t> cells_needed(const Module& module, const std::vector<Subject>& variants,
                                      const Tests& tests) {
    Batch batch(module);
    batch.load(tests);
    Pruner pruner(batch, variants);
    pruner.trace(2);
    std::vector<std::size_t> needed;
    for (std::size_t variant = 0; variant < variants.size(); ++variant) {
        Runner runner(batch, variants[variant]);
        std::vector<Verdict> pruned(tests.size());
        needed.push_back(pruner.judge(variant, runner, 0, pruned));
        CHECK_MESSAGE(std::ranges::equal(pruned, runner.run()), module.name, " variant ", variant);
    }
    return needed;
}

} // namespace

TEST_CASE("a test runs only if the change alters a value or a path that matters") {
    check_changes(module_of("a.c", R"(
        static int twice(int x) { return 2 * x; }
        int f(int a) {
            int sum = 0;
            for (int i = 0; i < a; ++i) sum += i / 2;
            if (a == 1 || a == 2 || a == 5) return twice(a);
            return a > 3 ? sum : -1;
        })"),
                  {{"a > 3", "a >= 3", "...w.."},
                   {"a > 3", "3 < a", "......"},
                   {"a == 2 ||", "", "..w..."},
                   {"a == 5)", "a == 5 || a == 4)", "....w."},
                   {"i = 0", "i = 2", "......"},
                   {"i = 0", "i = 3", "....w."},
                   {"2 * x", "x * x", ".w...w"},
                   {"twice(int x)", "twice(_Bool x)", "..w..w"},
                   {"int sum = 0;", "char sum = 0; if (a == 4) return 7;", "....w."},
                   {"i / 2", "i / (5 - a)", "....wc"},
                   {"2 * x", "x << (x * x * x)", "..w..c"},
                   {"a > 3", "a * 0.5 > 1.6", "......"}});
}

TEST_CASE("a store, a call or an output that only one side has is run unless it changes nothing") {
    check_changes(module_of("a.c", R"(#include <stdio.h>
        #include <stdlib.h>
        int seen, cells[4];
        __attribute__((noinline)) static void note(int a) { seen = a % 2; }
        __attribute__((noinline)) static int check(int a) { if (a == 9) exit(1); return a; }
        int f(int a) {
            note(a);
            cells[a % 4] = a / 3;
            if (a == 2) puts("two");
            check(a);
            return seen + 2 * cells[0] + 4 * cells[3];
        })"),
                  {{"seen = a % 2;", "", ".w.w."},
                   {"note(a);", "", "pwpwp"},
                   {"note(a);", "note(a); note(a / 2);", ".ww.."},
                   {"cells[a % 4] = a / 3;", "", "...ww"},
                   {"cells[a % 4]", "cells[a]", "....c"},
                   {"\"two\"", "\"too\"", "..w.."},
                   {"if (a == 2) puts(\"two\");", "", "..w.."},
                   {"check(a);", "if (a == 1) puts(\"one\");", ".w..."},
                   {"check(a);", "check(a + 5);", "....e"},
                   {"check(a);", "if (a == 3) *(char*)(a ? \"x\" : \"y\") = 'x';", "...p."},
                   {"check(a);", "if (a == 3) (void)*(volatile int*)8;", "...c."}});
}

TEST_CASE("a read that may fault or leave its object is run") {
    check_changes(module_of("a.c", R"(#include <stdlib.h>
        #include <string.h>
        static int zeros[2];
        int f(int a) {
            int* heap = calloc(4, sizeof(int));
            int* near = zeros;
            zeros[a % 2] = 0;
            return 0 /**/;
        })"),
                  {{"0 /**/", "near[a] * 0", "..??"},
                   {"0 /**/", "near[a] == 12345", "..cc"},
                   {"0 /**/", "heap[a]", "...."},
                   {"0 /**/", "heap[(long)(a / 3) << 44]", "...c"},
                   {"0 /**/", "*(a == 1 ? NULL : heap)", ".c.."},
                   {"0 /**/", "memchr(near, 1, 4 * a) == near", "...c"},
                   {"0 /**/", "(long)near % 1001 == 1000 + a", "pppp"}});
}

TEST_CASE("a narrower member, or a search of a constant string, is run only where it differs") {
    check_changes(module_of("a.c", R"(#include <string.h>
        struct pair { int low; int high; } both;
        __attribute__((noinline)) static void set(int a) { both.low = 100 * a; }
        int f(int a) { set(a); return both.low + (a == 1 || a == 2); })"),
                  {{"int low", "unsigned char low", "...w"},
                   {"both.low = 100 * a", "*(char*)&both = 100 * a", "...w"},
                   {"both.low = 100 * a", "both.low = -1, *(char*)&both = 100 * a", "wwww"},
                   {"(a == 1 || a == 2)", R"(!!strchr("\1\2", a))", "w..."}});
}

TEST_CASE("a variant's own steps and stack count") {
    Module module = module_of("a.c", R"(
        __attribute__((noinline)) int deep(int n) { /*frame*/ return n == 0 ? 0 : deep(n - 1); }
        int f(int a) { /*start*/ return deep(a == 3 ? 3000 : 0); })");
    check_changes(module, {{"/*start*/", "while (a == 1) {}", ".h.."},
                           {"/*start*/", "for (int i = 0; i < a * 3000; ++i) {}", "..pp"}});
    check_changes(module,
                  {{"/*frame*/", R"(char big[8000]; if (n < 0) __asm__("" : : "r"(big));)", "...c"},
                   {"/*frame*/", R"(char big[40000]; if (n < 0) __asm__("" : : "r"(big));)", "pppc"}});
    module.limits.variant_steps = module.limits.variant_factor = 2;
    check_changes(module, {{"/*start*/", "for (int i = 0; i < a; ++i) {}", "..h."}});
}

TEST_CASE("a changed variable or table is followed if only its file can see it, and else spares no test") {
    check_changes(module_of("a.c", R"(
        int scale = 2;
        static int early, count = 254;
        static const int table[] = {1, 2, 3, 4};
        static int first(int a) { return a; }
        static int second(int a) { return a * a; }
        static int (*const ways[])(int) = {first, second};
        __attribute__((constructor)) static void start(void) { early = 1; }
        int f(int a) { count += a; return a * scale + early + table[a] + count + ways[a / 2](a); })"),
                  {{"scale = 2", "scale = 3", "pwww"},
                   {"int scale", "long scale", "pppp"},
                   {"int scale", "int added = 1, scale", "pppp"},
                   {"early = 1", "early = 0", "wwww"},
                   {"__attribute__((constructor))", "", "wwww"},
                   {"early, count", "early; static unsigned char count", "..ww"},
                   {"3, 4}", "5, 4}", "..w."},
                   {"{first, second}", "{second, second}", "pp.."},
                   {"a * a", "a + a", "...w"}});
}

TEST_CASE("code that cannot be followed is run where it is entered, and a thread spares no test") {
    check_changes(module_of("a.c", R"(#include <fenv.h>
        #include <pthread.h>
        #include <setjmp.h>
        static jmp_buf back;
        static int jumps(int a) { if (setjmp(back)) return 1; if (a > 5) longjmp(back, 1); return 0; }
        int f(int a) { /**/ return a < 2 ? 0 : jumps(a); })"),
                  {{"a > 5", "a > 2", "..pw"},
                   {"/**/", "if (a == 1) __asm__ volatile(\"\");", ".p.."},
                   {"/**/", "if (a == 9) __asm__ volatile(\"nop\");", "pppp"},
                   {"/**/", "int fork(void); if (a == 9) fork();", "pppp"},
                   {"/**/", "if (a == 9) pthread_create(0, 0, 0, 0);", "pppp"},
                   {"/**/", "if (a == 9) return fetestexcept(FE_INEXACT);", "pppp"}});
}

TEST_CASE("an exception that only one side throws or catches is run") {
    check_changes(module_of("a.cpp", R"(
        [[gnu::noinline]] static int risky(int a) { if (a == 1) throw 1; if (a == 2) throw 'x'; return a; }
        [[gnu::noinline]] static int inner(int a) {
            try { risky(a); } catch (int) { return 7; }
            return 0;
        }
        int f(int a) { try { return inner(a); } catch (...) { return -1; } })"),
                  {{"catch (int)", "catch (char)", "pwwp"},
                   {"risky(a);", "risky(a / 3);", ".www"},
                   {"return 7", "return 8", ".w.."},
                   {"a == 2", "a >= 2", "...w"},
                   {"inner(int a)", "inner(int a) noexcept", "ppcp"}});
}

TEST_CASE("a change in a second file is followed there") {
    Module module = module_of("a.c", "int g(int); int f(int a) { return g(a) + 1; }");
    module.oracle.files.push_back({"b.c", "int g(int a) { return a < 2; }"});
    check_changes(module, {{"a < 2", "a <= 2", "..w."}, {"int g", "int h; int g", "pppp"}});
}

TEST_CASE("pruning changes no verdict when any operator of a program is replaced") {
    const std::string oracle = R"(#include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        struct list { int count; short item[4]; };
        static int calls;
        static int weight(const struct list* l, int n) { return n <= 0 ? 1 : l->item[n - 1] + weight(l, n - 2); }
        int f(const char* s) {
            struct list l = {0};
            char* copy = calloc(strlen(s) + 2, 1);
            int at = 0, value = 0;
            for (; *s != 0 && l.count < 4; s += 1) {
                if (*s >= '0' && *s <= '9') value = value * 10 + (*s - '0');
                else switch (*s) {
                case ',': l.item[l.count++] = value; value = 0; break;
                case '/': if (l.count > 0) value = l.item[l.count - 1] / (value + 1); break;
                default: copy[at++] = *s; calls = calls + 1;
                }
            }
            if (at > 2 || memcmp(copy, "a", 2) == 0) puts(copy);
            return weight(&l, l.count) % 7 + (calls < 3);
        })";
    const Module module = module_of("a.c", oracle);
    std::vector<Subject> variants;
    for (const auto& [from, to] : {std::pair{" < ", " <= "},
                                   {" <= ", " < "},
                                   {" > ", " != "},
                                   {" && ", " || "},
                                   {" || ", " && "},
                                   {" + ", " - "},
                                   {" - ", " + "},
                                   {" 0;", " 1;"},
                                   {"break;", ""}})
        for (std::size_t at = oracle.find(from); at != oracle.npos; at = oracle.find(from, at + 1))
            variants.push_back(build_subject(
                module, program_of("a.c", std::string(oracle).replace(at, std::strlen(from), to))));
    Tests tests;
    Random random(5);
    for (std::string test; tests.size() < 1000; test.clear()) {
        for (std::size_t length = tests.size() % 12; length > 0; --length)
            test += "019,,/ab"[random.index(8)];
        tests.add(test);
    }
    const std::vector<std::size_t> needed = cells_needed(module, variants, tests);
    CHECK(std::reduce(needed.begin(), needed.end()) < variants.size() * tests.size() * 2 / 3);
}

TEST_CASE("pruning changes no verdict of a variant that misbehaves") {
    for (const char* name : {"misbehaving-c", "misbehaving-cpp"}) {
        const Module module = load_module(source_folder() / "harness/execute/cases" / name);
        cells_needed(module, build_variants(module, default_jobs()),
                     read_suite(module.folder / "tests.txt", false));
    }
}

TEST_CASE("pruning changes no verdict in the corpus") {
    for (const std::string& name : built_in_modules()) {
        const Module module = load_module(name);
        Tests tests;
        for (const Variant& variant : module.variants)
            tests.add(variant.witness.value());
        for (const fs::path& suite : suites_in(module.folder))
            for (SuiteReader reader(suite, false); reader.read(tests, 1000);) {
            }
        const auto model = load_input_model(module);
        Random random(3);
        for (int count = 0; count < 500; ++count)
            tests.add(random_test(*model, random));
        const std::vector<std::size_t> needed =
            cells_needed(module, build_variants(module, default_jobs()), tests);
        CHECK_MESSAGE(std::reduce(needed.begin(), needed.end()) < needed.size() * tests.size() / 2, name);
    }
}
