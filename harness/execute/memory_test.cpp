#include "execute/engine_testing.hpp"

using namespace pest;
using namespace pest::testing;
using namespace pest::testing::reasons;

namespace {

const std::string c_headers =
    "#include <setjmp.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";

Module zero_module(const std::string& file = "a.c") { return module_of(file, "int f(int k) { return 0; }"); }

} // namespace

TEST_CASE("a stray access to the heap is a crash, and so is a bad free") {
    check_reasons(zero_module(), c_headers + R"(
        int f(int k) {
            char* p = calloc(k < 10 ? 9 : 400000, 1);
            char* q = malloc(8);
            switch (k) {
            case 0: return p[8];
            case 1: return p[9];
            case 2: p[-1] = 1; return 0;
            case 3: return *(int*)(p + 8);
            case 4: free(p); return p[0];
            case 5: q = realloc(p, 10); return p[0];
            case 6: free(p); free(p); return 0;
            case 7: free(p + 1); return 0;
            case 8: free(&k); return 0;
            case 9: return q[100000];
            case 10: return p[399999];
            case 11: return p[400000];
            case 12: return p[-1];
            case 13: free(p); return p[5];
            case 14: free(p); free(p); return 0;
            case 15: p = aligned_alloc(256, 256); p[255] = 0; p[256] = 0; return 0;
            default: free(q); for (int i = 0; i < 9999; ++i) free(malloc(8)); return *q;
            }
        })",
                  {none, outside_heap, outside_heap, outside_heap, use_after_free, use_after_free,
                   double_free, bad_free, bad_free, outside_heap, none, outside_heap, outside_heap,
                   use_after_free, double_free, outside_heap, use_after_free});
}

TEST_CASE("a stray access to a local or a global is a crash, though the optimiser could have dropped it") {
    check_reasons(zero_module(), c_headers + R"(
        int tentative[4];
        static int hidden[4];
        static const int table[4] = {0};
        static void fill(int* cells, int last) { for (int i = 0; i <= last; ++i) cells[i] = 0; }
        static int at(const int* cells, int index) { return cells[index]; }
        int f(int k) {
            int cells[4], one = 0, *inner, varying[k + 1];
            switch (k) {
            case 0: fill(cells, 3); fill(tentative, 3); fill(varying, k); return at(table, 3);
            case 1: fill(cells, 4); return 0;
            case 2: fill(&one, 1); return 0;
            case 3: fill(varying, k + 1); return 0;
            case 4: fill(tentative, 4); return 0;
            case 5: fill(hidden, 4); return 0;
            case 6: return at(table, 4);
            case 7: return at(hidden, -1);
            case 8: { int scoped[2] = {0, 0}; inner = scoped; } return *inner;
            default: { const char* text = "abc"; return text[k - 5]; }
            }
        })",
                  {none, outside_local, outside_local, outside_local, outside_global, outside_global,
                   outside_global, outside_global, out_of_scope, outside_global});
}

TEST_CASE("the C library's functions check the bytes that they touch, and no more") {
    check_reasons(zero_module(), c_headers + R"(
        int f(int k) {
            char* p = malloc(4);
            char small[4];
            short narrow;
            memcpy(p, "12 x", 4);
            switch (k) {
            case 0: return strtol(p, 0, 10) != 12 || !strchr(p, 'x') || strncmp(p, "12 x", 4) || !strcmp(p, "13") ||
                           snprintf(small, 4, "%.4s", p) != 4 || strnlen(p, 4) != 4 || sscanf("1 ab", "%hd %s", &narrow, small) != 2;
            case 1: return strlen(p) * 0 + (strlen(p) == 99);
            case 2: memset(p, 0, k + 3); return 0;
            case 3: memcpy(small, "12345", 5); return 0;
            case 4: strcpy(small, "four"); return 0;
            case 5: sprintf(small, "%d", 1000 + k); return 0;
            case 6: return fprintf(stderr, "%d %f %s", 1, 2.0, p) < 0;
            case 7: sscanf("7", "%d", (int*)&narrow); return 0;
            case 8: sscanf("long", "%s", small); return 0;
            case 9: return memcmp(p, "12 x ", k - 4) == 77;
            default: free(p); return strcmp(p, "a") == 77;
            }
        })",
                  {none, outside_heap, outside_heap, outside_local, outside_local, outside_local,
                   outside_heap, outside_local, outside_local, outside_heap, use_after_free});
}

TEST_CASE("the test's own bytes are an object") {
    const std::vector<std::string> tests{"", "abc", "12345678", std::string(100'000, 'x'), "a"};
    const Module sized = module_of("a.c", "int f(const char* s, int n) { return 0; }");
    CHECK(verdicts_of(sized, "int f(const char* s, int n) { return n == 3 ? s[2] == 0 : s[n]; }", tests) ==
          "crash pass crash crash crash");
    const Module terminated = module_of("a.c", "int f(const char* s) { return 0; }");
    CHECK(verdicts_of(terminated,
                      "int f(const char* s) { int n = 0; while (s[n]) n++; return s[n + (n != 3)]; }",
                      tests) == "crash pass crash crash crash");
    check_reasons(module_of("a.c", "int main(int n, char** words) { return 0; }", "main"),
                  "int main(int n, char** words) { return words[1][1 + words[1][0] - '0']; }",
                  {none, outside_test});
}

TEST_CASE("frames that are left by a jump or an exception leave no red zones behind") {
    check_reasons(zero_module("a.cpp"), c_headers + R"(#include <locale>
        #include <string>
        #include <vector>
        static jmp_buf way_out;
        [[gnu::noinline]] void deep(int depth, int k) {
            char cells[40];
            snprintf(cells, sizeof cells, "%d", depth);
            if (depth > 0) deep(depth - 1, k);
            else if (k == 0) longjmp(way_out, 1);
            else if (k == 1) throw 1;
            else if (k == 2) std::locale("no such locale");
            else if (k == 3) exit(0);
            else if (k == 4) *(volatile int*)8 = 0;
            else if (k == 6) std::vector<int>(1).back() = std::vector<int>(1)[k];
            else if (k == 7) throw 1.0;
        }
        [[gnu::noinline]] int wide() { char all[9000]; memset(all, 0, sizeof all); return strlen(all); }
        int f(int k) {
            if (setjmp(way_out) == 0) try { deep(30, k); } catch (int) {} catch (const std::exception&) {}
            return wide();
        })",
                  {none, none, none, exited, null_pointer, none, precondition, exception});
}

TEST_CASE("memory that was never set is not zero") {
    check_reasons(zero_module(), c_headers + R"(
        static int falls_off(int k) { if (k > 99) return 0; }
        int f(int k) {
            int sum, cells[3];
            double real;
            _Bool flag;
            char* pointer;
            switch (k) {
            case 0: return sum;
            case 1: return cells[1];
            case 2: return real + 1 != 1;
            case 3: return flag;
            case 4: return falls_off(k);
            case 5: return *(int*)malloc(4);
            case 6: return ((int*)realloc(calloc(1, 4), 8))[1];
            case 7: return ((int*)malloc(1 << 24))[1 << 20];
            case 8: return *pointer;
            default: return *(int*)calloc(1, 4) + ((int*)calloc(1, 1 << 24))[1 << 20];
            }
        })",
                  {other_value, other_value, other_value, other_value, other_value, other_value, other_value,
                   other_value, bad_address, none});
}

TEST_CASE("a member that a constructor leaves unset is not zero, in a temporary too") {
    check_reasons(zero_module("a.cpp"), R"(
        struct Careless { int set, unset; explicit Careless(int k) : set(k) {} };
        struct Plain { int zeroed; struct Inner { Inner() {} } inner; };
        int f(int k) {
            const Careless named(k);
            return k == 0 ? named.unset : k == 1 ? Careless(k).unset : k == 2 ? (new Careless(k))->unset : Plain().zeroed;
        })",
                  {other_value, other_value, other_value, none});
}

TEST_CASE("a test is invalid if the oracle has a memory fault on it, or its answer depends on unset memory") {
    Batch batch(module_of("a.c", c_headers + R"(
        int f(int k) {
            int unset, *block = malloc(8);
            return k == 0 ? unset < 0 : k == 1 ? *block : k == 2 ? block[k] : unset * 0;
        })"));
    batch.load(tests_of(numbers_below(4)));
    CHECK(batch.why_invalid(0) == "the oracle gives an answer that depends on memory that was never set");
    CHECK(batch.why_invalid(1) == batch.why_invalid(0));
    CHECK(batch.why_invalid(2) == "the oracle fails on it (crash: it reaches outside a heap block)");
    CHECK(batch.valid(3));
}

TEST_CASE("a module can make leaks kill, or turn the checks off") {
    const std::string variant = c_headers + R"(
        struct node { struct node* next; } *kept;
        int f(int k) {
            struct node* first = malloc(k == 3 ? 1 << 20 : sizeof *first);
            int unset;
            first->next = calloc(1, sizeof *first);
            if (k == 0 || k == 3) kept = first;
            if (k == 1) free(first);
            if (k == 2) free(first->next), free(first), printf("%s", "");
            return k == 4 ? unset + ((int*)first)[3] : 0;
        })";
    Module module = zero_module();
    check_reasons(module, variant, {none, none, none, none, outside_heap});
    module.memory.leaks = true;
    check_reasons(module, variant, {none, leak, none, none, outside_heap});
    module.memory = {.checks = false};
    check_reasons(module, variant, {none, none, none, none, none});
}

TEST_CASE("only the heap that is touched counts against the limit") {
    Module module = zero_module();
    module.limits.heap_bytes = 32 << 20;
    check_reasons(module, c_headers + R"(
        int f(int k) {
            char* p = k % 2 ? malloc(400000000) : calloc(400000000, 1);
            p[0] = p[399999999] = 1;
            if (k == 2 || k == 3) memset(p, 1, 40 << 20);
            for (int size = 1; k == 4 && size < 1000000; size += 7) (p = realloc(p, size))[size - 1] = 1;
            for (int round = 0; k == 5 && round < 99999; ++round) free(memset(malloc(1000), 1, 1000));
            return k == 6 && malloc(-1) != NULL;
        })",
                  {none, none, heap_limit, heap_limit, none, none, none});
}

TEST_CASE("what an initialiser allocated is whole again for each test") {
    check_reasons(zero_module("a.cpp"), R"(#include <vector>
        std::vector<int> small(10), large(1000000);
        int f(int k) {
            const int* const before = small.data();
            const int seen = small[9]++ + large[999999]++;
            small.resize(99);
            large = std::vector<int>();
            return k == 1 ? *before : seen;
        })",
                  {none, use_after_free, none});
}
