// What each transformation promises, on seeded random programs and every input of a small domain.
#include "base/text.hpp"
#include "testing/testing.hpp"
#include "transform/adequacy.hpp"
#include "transform/transformed_search.hpp"

#include <algorithm>
#include <pest/random.hpp>

namespace pest {
namespace {

// Writes functions of a, b and c that are dense in flags, nests, guards, dead code and hazards.
class ProgramWriter {
  public:
    explicit ProgramWriter(std::uint64_t seed) : random_(seed) {}

    std::string program(int functions) {
        std::string text =
            "#include <assert.h>\n#include <stdio.h>\nstatic int g, h, seen, table[4] = {3, 1, 0, 2};\n"
            "static int odd(int v) { if (v % 2 == 0) return 0; return 1; }\n"
            "static int small(int v) { int ok = 1; for (int i = 2; i < 4; ++i) if (v == i) ok = 0; return "
            "ok; }\n"
            "static int twice(int v) { return 2 * v; }\n"
            "static int bump(void) { return ++g; }\n"
            "static void tally(int v) { h += v; }\n"
            "static void store(int* to, int v) { *to = v; }\n";
        std::string cases;
        for (int function = 0; function < functions; ++function) {
            text += fmt::format("static int f{}(int a, int b, int c) {{\n{}}}\n", function, body());
            cases += fmt::format("case {0}: return f{0}(a, b, c);\n", function);
        }
        return text + "int oracle(int which, int a, int b, int c) {\nswitch (which) {\n" + cases +
               "}\nreturn 0;\n}\n";
    }

  private:
    Random random_;
    int names_ = 0;

    // Each @x in the chosen pattern becomes a part of that kind.
    std::string fill(std::initializer_list<std::string_view> patterns, int depth,
                     const std::string& name = "") {
        const std::string_view pattern = patterns.begin()[random_.integer(0, patterns.size() - 1)];
        std::string text;
        for (std::size_t at = 0; at < pattern.size(); ++at)
            text += pattern[at] != '@' ? std::string(1, pattern[at]) : part(pattern[++at], depth - 1, name);
        return text;
    }

    std::string part(char kind, int depth, const std::string& name) {
        switch (kind) {
        case 'n':
            return name;
        case 'k':
            return std::to_string(random_.integer(0, 4));
        case 'v':
            return fill({"x", "y", "z", "x", "y", "a", "g", "u[1]"}, depth);
        case 'f':
            return fill({"ok", "ok", "found", "seen"}, depth);
        case 'e':
            return depth <= 0
                       ? fill({"a", "b", "c", "@v", "@k"}, depth)
                       : fill({"a", "b", "@v", "@e + @e", "@e - @e", "twice(@e)", "table[(@e) & 3]", "u[0]"},
                              depth);
        case 'c':
            return depth <= 0 ? fill({"@e == @e", "@e < @e", "@e >= @k", "@e != @k", "@f", "!@f"}, 2)
                              : fill({"@c", "@c", "@c && @c", "(@c || @c)", "!(@c)", "odd(@e)", "small(@e)",
                                      "bump() > @k", "(b != 0 && a / b == 1)",
                                      "(a >= 0 && a < 4 && table[a] == c)", "@f == 0"},
                                     std::min(depth, 2));
        default:
            return statement(depth);
        }
    }

    std::string statement(int depth) {
        if (depth <= 0)
            return fill({"@v = @e;\n", "@v = @e;\n", "@v += @e;\n", "@f = 0;\n", "@f = 1;\n", "@f = @c;\n",
                         "@f = @f;\n", "found = @e;\n", "tally(@e);\n", "printf(\"%d \", @e);\n",
                         "store(&w, @e);\n", "if (@c) return @e;\n", "@v++;\n"},
                        3);
        return fill({"@s", "if (@c)\n@s", "if (@c) {\n@s@s}\n", "if (@c) {\n@s} else\n@s",
                     "if (@c) {\nif (@c)\n@s}\n", "{\nint @n = @e;\nif (@n > @k)\n@s}\n",
                     "if (@c) {\nint @n = @e;\nif (@n == @k)\n@s}\n",
                     "for (int @n = 0; @n < 3; ++@n)\nif (@n + @e == @k)\n@f = 0;\n",
                     "for (int @n = 0; @n < b; ++@n) {\n@sif (@c) continue;\n@sif (@c) break;\n@s}\n",
                     "for (int @n = 0; @n < 2; ++@n)\n@s", "{\nint @n = 2;\ndo {\n@s} while (--@n > 0);\n}\n",
                     "switch (@e) {\ncase 0:\n@scase 1:\n@sbreak;\ndefault:\n@s}\n",
                     "if (b != 0) {\nif (a / b > 1)\n@s}\n", "assert(a < 5 || (@c));\n",
                     "x = @e / (y * y * 2 + 1);\n"},
                    depth, fmt::format("v{}", ++names_));
    }

    std::string body() {
        const std::string text = fill({"@s@s@s@s", "@s@s@s@s", "@sif (@c) goto out;\n@s@sout:\n@s"}, 3);
        return "int x = a, y = b, z = 0, w = 0, u[2] = {c, 0}, ok = 1, found = 0;\n" + text +
               fill({"return x + w;\n", "return y + ok;\n", "return z + found + u[1];\n", "return g;\n"}, 1);
    }
};

// A function, and a batch of every test that gives it three numbers from 0 to 4 after the first.
struct WholeDomain {
    Module module;
    Batch batch;
    Tests tests;

    WholeDomain(const std::string& source, int firsts, const char* name = "random.c")
        : module{.name = "random", .oracle = {.files = {{name, source}}, .function = "oracle"}},
          batch(module) {
        for (int at = 0; at < firsts * 125; ++at)
            tests.add(fmt::format("{} {} {} {}", at / 125, at / 25 % 5, at / 5 % 5, at % 5));
        batch.load(tests);
    }

    Transformed transformed(const char* names) const {
        return transform_program(module, module.oracle, parse_transform_plan(names));
    }

    Adequacy adequacy(const Program& program) const {
        AdequacyMeter meter(batch, module.oracle, program);
        meter.add(tests);
        return meter.measure(200, 1);
    }
};

std::ptrdiff_t changes_in(const Transformed& transformed) {
    return std::count_if(transformed.notes.begin(), transformed.notes.end(),
                         [](auto& note) { return note.changed; });
}

TEST_CASE("a suite that is adequate for a transformed program is adequate for the original") {
    constexpr int functions = 20;
    const WholeDomain domain(ProgramWriter(1).program(functions), functions);
    REQUIRE(domain.batch.invalid_count() < domain.tests.size() / 10);
    for (const char* names :
         {"flags", "nesting", "exceptions", "slice-branches", "flags+nesting+exceptions-cnf"}) {
        CAPTURE(std::string(names));
        const Transformed transformed = domain.transformed(names);
        CHECK(changes_in(transformed) >= 10);
        const Adequacy adequacy = domain.adequacy(transformed.program);
        CHECK(adequacy.adequate_suites == Share{200, 200});
        CHECK(adequacy.true_failures.hits == domain.batch.invalid_count());
        CHECK(adequacy.true_failures.trials == domain.batch.invalid_count());
        CHECK((adequacy.same_answers.hits == adequacy.same_answers.trials) ==
              (names != std::string("slice-branches")));
    }
}

TEST_CASE("a slice on the output gives every answer of the original, though not its branch adequacy") {
    constexpr int functions = 40;
    const WholeDomain domain(ProgramWriter(2).program(functions), functions);
    const Transformed transformed = domain.transformed("slice-output");
    CHECK(changes_in(transformed) >= functions);
    const Adequacy adequacy = domain.adequacy(transformed.program);
    CHECK(adequacy.same_answers.hits == domain.tests.size() - domain.batch.invalid_count());
    CHECK(adequacy.adequate_suites.hits < adequacy.adequate_suites.trials);
}

std::set<std::uint64_t> steps_saved(const WholeDomain& domain) {
    const Transformed transformed = domain.transformed("steps");
    CHECK(changes_in(transformed) > 1);
    Runner runner(domain.batch, build_subject(domain.module, transformed.program));
    std::set<std::uint64_t> saved;
    for (std::uint32_t test = 0; test < domain.tests.size(); ++test)
        if (domain.batch.valid(test))
            saved.insert(domain.batch.oracle_steps(test) - runner.observe({test}).steps);
    return saved;
}

TEST_CASE("removing constant-cost work saves every input the same number of steps") {
    CHECK(steps_saved(WholeDomain(ProgramWriter(3).program(30), 30)).size() == 1);
    const std::set<std::uint64_t> saved = steps_saved(WholeDomain(R"(
        static int mix(int v) { for (int i = 0; i < 10; ++i) v = v * 3 + i; return v; }
        int oracle(int d, int a, int b, int c) {
            int sum = mix(a), n = 0;
            for (int i = 0; i < 500; ++i) sum += i;
            for (int i = 0; i < 2; ++i) n += b;
            for (int i = 0; i < n; ++i) sum += i;
            if (c > 2) sum += mix(c);
            if (d == 1) return sum;
            for (int i = 0; i < 70; ++i) sum += i;
            return sum;
        })",
                                                                  2));
    REQUIRE(saved.size() == 1);
    CHECK(*saved.begin() > 510);
}

// The oracle never fails, so that the tests on which the subject does are traced too.
TEST_CASE("an assertion fails exactly when some DNF target is hit, and exactly when every CNF target is") {
    const WholeDomain domain("int oracle(int d, int a, int b, int c) { return 0; }", 5);
    Program subject = domain.module.oracle;
    subject.files[0].text =
        "#include <assert.h>\nint oracle(int d, int a, int b, int c) {\n"
        "assert((a != b || c > 1) && !(d >= 3 && (a + c == 4 || b < 1u)));\nreturn 0;\n}\n";
    for (const bool conjunctive : {false, true}) {
        const Program program =
            transform_program(domain.module, subject,
                              parse_transform_plan(conjunctive ? "exceptions-cnf" : "exceptions"))
                .program;
        const std::vector<std::string_view> lines = split_lines(program.files[0].text);
        Tracer tracer(domain.batch, subject, program);
        const Feedback& feedback = tracer.run(domain.tests, {.hits = true}, 0);
        const auto is_target = [&](const Branch& branch) {
            return !lines[branch.line - 1].starts_with("    assert") &&
                   !lines[branch.line - 1].starts_with("assert");
        };
        const auto targets = std::count_if(feedback.branches.begin(), feedback.branches.end(), is_target);
        CHECK(targets == (conjunctive ? 5 : 3));
        std::size_t disagreements = 0;
        for (const Trace& trace : feedback.tests) {
            const auto hit = std::count_if(trace.hits.begin(), trace.hits.end(), [&](const Hit& one) {
                return is_target(feedback.branches[one.branch]) && one.count[1] != 0;
            });
            disagreements += trace.killed != (conjunctive ? hit >= targets - 1 : hit > 0) ? 1 : 0;
        }
        CHECK(disagreements == 0);
    }
}

TEST_CASE("a flag that a loop assigns and a function returns is nearer as its conditions are") {
    const WholeDomain domain("static int all(int a, int b) {\nconst int v[2] = {a, b};\nint ok = 1;\n"
                             "for (int i = 0; i < 2; ++i) if (v[i] != 4) { ok = 0; break; }\nreturn ok;\n}\n"
                             "int oracle(int d, int a, int b, int c) {\nconst int copy = all(a, b);\n"
                             "if (copy) return 1;\nreturn 0;\n}\n",
                             1);
    const Transformed transformed = domain.transformed("flags");
    Tracer tracer(domain.batch, transformed.program);
    const Feedback& feedback = tracer.run(domain.tests, {.distances = true}, 0);
    const auto last = std::max_element(feedback.branches.begin(), feedback.branches.end(),
                                       [](const Branch& a, const Branch& b) { return a.line < b.line; });
    std::vector<double> distances;
    for (const int a_and_b : {0, 10, 20, 30, 40, 41, 42, 43, 44}) {
        const Trace& trace = feedback.tests[a_and_b / 10 * 25 + a_and_b % 10 * 5];
        for (std::size_t hit = 0; hit < trace.hits.size(); ++hit)
            if (trace.hits[hit].branch == last - feedback.branches.begin())
                distances.push_back(trace.distance(hit, true));
    }
    REQUIRE(distances.size() == 9);
    CHECK(std::adjacent_find(distances.begin(), distances.end(), std::less_equal()) == distances.end());
}

TEST_CASE("the probability that a widened failure is a real one is measured") {
    const WholeDomain domain("#include <stdlib.h>\nint oracle(int d, int a, int b, int c) {\n"
                             "if (d == 10) abort();\nreturn 0;\n}\n",
                             40);
    const TransformPlan plan{{"widen"}, 3}; // d from 7 to 13
    const Program widened = transform_program(domain.module, domain.module.oracle, plan).program;
    CHECK(domain.adequacy(widened).true_failures == Share{125, 7 * 125});
}

TEST_CASE(
    "a driver's sequence gives the answers of its calls in turn, and a single call those of the original") {
    const WholeDomain domain("static long sum;\nlong oracle(int d, unsigned a, short b, double c) {\n"
                             "return sum = sum * 2 + d + a - 3 * b + c;\n}\n",
                             1);
    const Workbench bench(domain.module);
    register_transform_parameter();
    const auto driven = parse_strategy(bench.module(), "search:transform=state").own_workbench(bench);
    Batch batch(driven->module());
    Random random(4);
    Tests sequences;
    std::vector<std::string> expected;
    for (int count = 0; count < 100; ++count) {
        std::string sequence;
        std::string& output = expected.emplace_back();
        long sum = 0;
        for (int call = 0; call <= count % 10; ++call) {
            const std::size_t test = random.integer(0, 124);
            sequence += std::string(domain.tests[test]) + ';';
            sum = sum * 2 + std::stol(domain.batch.oracle_answer(test).value);
            output += fmt::format("{}\n", sum);
        }
        sequences.add(sequence);
    }
    batch.load(sequences);
    for (std::size_t test = 0; test < sequences.size(); ++test)
        CHECK(batch.oracle_answer(test).output == expected[test]);
}

TEST_CASE("awkward C and C++ keep their answers under every transformation that promises so") {
    for (const char* name : {"awkward.c", "awkward.cpp"}) {
        const WholeDomain domain(
            read_file(testing::source_folder() / "harness/instrument/transform/cases" / name), 3, name);
        CAPTURE(std::string(name));
        CHECK(domain.batch.invalid_count() == 0);
        const Transformed transformed = domain.transformed("slice-output+flags+nesting+exceptions");
        CHECK(changes_in(transformed) >= 10);
        Runner runner(domain.batch, build_subject(domain.module, transformed.program));
        const std::span<const Verdict> verdicts = runner.run();
        CHECK(std::count(verdicts.begin(), verdicts.end(), Verdict::pass) == domain.tests.size());
    }
}

} // namespace
} // namespace pest
