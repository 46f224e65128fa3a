#include "generate/tracer.hpp"

#include "generate/instrumented.hpp"
#include "testing/testing.hpp"

#include <algorithm>
#include <set>

namespace pest {
namespace {

constexpr Wanted every_record{.distances = true, .gaps = true, .spreads = true, .comparisons = true};

// An oracle, traced as though it were the program under test.
struct TracedOracle {
    testing::Files folder;
    Module module;
    Batch batch;
    Tracer tracer;
    const Feedback* feedback = nullptr;

    explicit TracedOracle(const std::map<std::string, std::string>& files)
        : folder(files), module(load_module(folder.path())), batch(module), tracer(batch, module.oracle) {}

    std::span<const Trace> run(std::initializer_list<std::string_view> inputs, Wanted wanted = every_record) {
        Tests tests;
        for (const std::string_view input : inputs)
            tests.add(input);
        batch.load(tests);
        feedback = &tracer.run(tests, wanted, 1000);
        return feedback->tests;
    }

    std::vector<std::uint32_t> lines() const {
        std::vector<std::uint32_t> lines;
        for (const Branch& branch : feedback->branches)
            lines.push_back(branch.line);
        return lines;
    }

    std::uint32_t branch_at(std::uint32_t line) const {
        const std::vector<std::uint32_t> all = lines();
        return std::find(all.begin(), all.end(), line) - all.begin();
    }

    // As "4T" for the true outcome of the branch on line 4.
    std::set<std::string> controls_at(std::uint32_t line) const {
        std::set<std::string> names;
        for (const std::uint32_t outcome : feedback->branches[branch_at(line)].controls)
            names.insert(std::to_string(feedback->branches[outcome / 2].line) +
                         (outcome % 2 == 1 ? "T" : "F"));
        return names;
    }

    std::size_t hit_at(const Trace& trace, std::uint32_t line) const {
        const auto hit = std::find_if(trace.hits.begin(), trace.hits.end(),
                                      [&](const Hit& one) { return one.branch == branch_at(line); });
        REQUIRE(hit != trace.hits.end());
        return hit - trace.hits.begin();
    }

    Gap gap_at(const Trace& trace, std::uint32_t line) const {
        const auto gap = std::find_if(trace.gaps.begin(), trace.gaps.end(),
                                      [&](const Gap& one) { return one.branch == branch_at(line); });
        REQUIRE(gap != trace.gaps.end());
        return *gap;
    }
};

constexpr const char* nested_decisions = R"(static int deep(int b) {
    return b >= 50;
}
int oracle(int a, int b) {
    int sum = 0;
    for (int i = 0; i < a; ++i)
        sum += b / a;
    if (a == 7) {
        if (b < 100)
            return deep(b);
    }
    switch (b) {
    case 1: case 2: return 1;
    }
    return sum;
}
)";

} // namespace

TEST_CASE("feedback holds the user's branches, their counts, distances and control dependence") {
    TracedOracle traced({{"oracle.c", nested_decisions}});
    const auto traces = traced.run({"3 40", "7 20", "7", "7 120"});
    std::vector<std::uint32_t> lines = traced.lines();
    std::sort(lines.begin(), lines.end());
    CHECK(lines == std::vector<std::uint32_t>{2, 6, 8, 9, 12, 12, 12});
    CHECK(traced.controls_at(8).empty());
    CHECK(traced.controls_at(9) == std::set<std::string>{"8T"});
    CHECK(traced.controls_at(2) == std::set<std::string>{"9T"});
    CHECK(traced.controls_at(12) == std::set<std::string>{"8F", "9F"});

    const auto distance = [&](std::size_t test, std::uint32_t line, bool outcome) {
        return traces[test].distance(traced.hit_at(traces[test], line), outcome);
    };
    CHECK(traces[0].hits[traced.hit_at(traces[0], 6)].count == std::array<std::uint16_t, 2>{1, 3});
    CHECK(distance(0, 8, true) == 4);
    CHECK(distance(0, 8, false) == 0);
    CHECK(distance(0, 12, true) == 39);
    CHECK(distance(1, 8, false) == 1);
    CHECK(distance(1, 9, false) == 80);
    CHECK(distance(1, 2, true) == 30);
    CHECK(distance(3, 9, true) == 21);
    CHECK(traced.gap_at(traces[0], 8).sizes == std::uint64_t{1} << (zero_size - 3));
    const Gap loop = traced.gap_at(traces[1], 6);
    CHECK(loop.times == 8);
    CHECK(loop.distance == 1);
    CHECK(loop.operands == std::array<std::uint64_t, 2>{6, 7});
    CHECK(traced.feedback->branches[loop.branch].kind == Branch::Kind::order);
    CHECK(traced.feedback->branches[traced.branch_at(8)].kind == Branch::Kind::equality);
    CHECK(traced.feedback->branches[traced.branch_at(8)].constant);
    CHECK(traces[0].spreads.size() == 2);
    CHECK_FALSE(traces[2].valid);
    CHECK(traces[2].hits.empty());

    const auto counted = traced.run({"3 40"}, {.hits = true});
    CHECK(counted[0].hits.size() == 3);
    CHECK(counted[0].gaps.empty());
    CHECK(counted[0].comparisons.empty());
}

TEST_CASE("feedback has the operands of string comparisons, and no branch of the library's") {
    TracedOracle traced({{"oracle.cpp", R"(#include <cstring>
        #include <string>
        int oracle(std::string_view view) {
            const std::string text(view);
            if (view == "alpha") return 1;
            if (text != "beta" && text.starts_with("gam")) return 2;
            if (!std::strcmp(text.c_str(), "delta")) return 3;
            return text == std::string("epsilon") ? 4 : 0;
        })"}});
    const Trace trace = traced.run({"alphb"})[0];
    CHECK(traced.lines() == std::vector<std::uint32_t>{5, 6, 6, 7, 8});
    std::vector<std::string> compared;
    for (const Comparison& comparison : trace.comparisons)
        compared.push_back(fmt::format("{}|{}", comparison.text(0), comparison.text(1)));
    CHECK(compared ==
          std::vector<std::string>{"alphb|alpha", "alphb|beta", "alp|gam", "alphb|delta", "alphb|epsilon"});
    CHECK(trace.distance(0, true) == 1);
}

TEST_CASE("sizes tell whether a value fits a narrower type, and how near two reals are") {
    TracedOracle traced(
        {{"oracle.c", "int oracle(long a, double x) { short s = a; return x < 0.1 ? s : 0; }\n"}});
    const auto traces = traced.run({"32767 7", "32768 0.11", "-32768 0.1000001", "-32769 0.1"});
    CHECK(traces[0].spreads[0].sizes < traces[1].spreads[0].sizes);
    CHECK(traces[2].spreads[0].sizes > traces[3].spreads[0].sizes);
    for (std::size_t test = 1; test < traces.size(); ++test)
        CHECK(traces[test].gaps[0].sizes < traces[test - 1].gaps[0].sizes);
    CHECK(traces[3].gaps[0].sizes == std::uint64_t{1} << zero_size);
}

TEST_CASE("probes change neither answers nor steps") {
    const TracedOracle traced({{"oracle.c", nested_decisions}});
    Batch batch(traced.module);
    Tests tests;
    for (int a = -1; a < 9; ++a)
        for (const int b : {1, 2, 50, 200})
            tests.add(fmt::format("{} {}", a, b));
    batch.load(tests);
    Runner plain(batch, build_subject(traced.module, traced.module.oracle));
    Runner probed(batch, build_instrumented(traced.module, traced.module.oracle).subject);
    for (std::uint32_t test = 0; test < tests.size(); ++test) {
        const Answer expected = plain.observe({test});
        const Answer given = probed.observe({test, 0, UINT8_MAX});
        CHECK(given.value == expected.value);
        CHECK(given.steps == expected.steps);
    }
}

TEST_CASE("with feedback from another program, verdicts are still the variant's") {
    const testing::Files folder({{"oracle.c", "int oracle(int a) { return a == 5; }\n"},
                                 {"variants/v1.c", "int bug(int a) { return 0; }\n"}});
    const Module module = load_module(folder.path());
    Batch batch(module);
    Tests tests;
    tests.add("4");
    tests.add("5");
    batch.load(tests);
    Tracer own(batch, variant_program(module, module.variants[0]));
    Tracer told(batch, variant_program(module, module.variants[0]), module.oracle);
    CHECK(own.run(tests, every_record, 0).branches.empty());
    CHECK(told.run(tests, every_record, 0).branches.size() == 1);
    for (const Tracer* tracer : {&own, &told}) {
        CHECK(tracer->verdicts().verdicts[0] == Verdict::pass);
        CHECK(tracer->verdicts().verdicts[1] == Verdict::wrong);
    }
}

TEST_CASE("mutants die once in a trial, and their runs are counted") {
    TracedOracle traced({{"oracle.c", "int oracle(int a) { return a + 2; }\n"}});
    const auto killed = [&] {
        traced.run({"1", "9"}, {.mutants = true});
        const auto events = traced.feedback->mutant_events;
        return std::count_if(events.begin(), events.end(), [](const MutantEvent& one) { return one.killed; });
    };
    const auto first = killed();
    CHECK(first > 2);
    CHECK(traced.tracer.extra_runs() >= 2U + first);
    CHECK(killed() == 0);
    traced.tracer.restart();
    CHECK(killed() == first);
}

} // namespace pest
