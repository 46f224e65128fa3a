#include "mutation/analysis_testing.hpp"
#include "runtime/metamutant_probe/distinct.hpp"

#include <cmath>
#include <set>

using namespace pest;
using namespace pest::testing;

namespace {

Share infected_tests(const Analysed& analysed, const PieResult& result, const char* text) {
    const std::size_t mutant = analysed.mutant(text);
    for (const LocationFigures& location : result.locations)
        for (const MutantInfection& each : location.mutants)
            if (each.mutant == mutant)
                return each.tests;
    return {};
}

int usual_root(int a, int b, int d) { return d < 0 ? 0 : (-b + static_cast<int>(std::sqrt(d))) / (2 * a); }

} // namespace

TEST_CASE("exact intervals and the tests needed have their known values") {
    CHECK(exact_interval({0, 10000}).high == doctest::Approx(1 - std::pow(0.025, 1e-4)));
    CHECK(exact_interval({5, 10}).low == doctest::Approx(0.187086));
    CHECK(exact_interval({10, 10}).high == 1);
    CHECK(tests_needed(0.01) == 299);
    CHECK_FALSE(tests_needed(0));
}

TEST_CASE("DRDR is 3/9 for a sum of squares and 1 for a constant") {
    Analysed analysed(
        function_module("squares.c",
                        "int subject(int x, int y) { int z; z = 100; z = x*x + y*y; return z; }"),
        integer_pairs(-1, 1));
    const PieResult result = analysed.pie();
    const LocationFigures& squares = result.locations[analysed.location("z = x*x + y*y")];
    CHECK(squares.range.count == 3);
    CHECK(squares.domain.count == 9);
    CHECK(squares.propagation->value == 1);
    CHECK(squares.homogeneous.rate() == 1);
    const LocationFigures& constant = result.locations[analysed.location("z = 100")];
    CHECK(constant.drdr == 1);
    CHECK(constant.propagation->value == 0);
    CHECK(constant.masked->value == "100");
    CHECK(constant.masked->forced == "101");
}

TEST_CASE("the quadratic's figures equal those of enumerating its 121,000 inputs") {
    Tests tests;
    std::uint64_t real = 0, strict = 0, other_root = 0, one_more = 0;
    std::set<int> discriminants;
    for (int a = 0; a <= 10; ++a)
        for (int b = 1; b <= 1000; ++b)
            for (int c = 0; c <= 10; ++c) {
                tests.add(fmt::format("{} {} {}", a, b, c));
                if (a == 0)
                    continue;
                const int d = b * b - 4 * a * c;
                const auto solves = [&](int x) { return a * x * x + b * x + c == 0; };
                discriminants.insert(d);
                real += d >= 0;
                strict += d == 0;
                other_root += d >= 0 && usual_root(a, b, c) != usual_root(a, b, d);
                one_more += solves(usual_root(a, b, d + 1)) != solves(usual_root(a, b, d));
            }
    const fs::path file = source_folder() / "results/drdr/quadratic.c";
    Analysed analysed(function_module(file, read_file(file), "subject"), tests);
    const PieResult result = analysed.pie({.jobs = 2, .homogeneous = false, .prove = false});
    const LocationFigures& discriminant = result.locations[analysed.location("d = b * b - 4 * a * c")];
    CHECK(discriminant.reached == Share{110000, 121000});
    CHECK(discriminant.changes[0].tests == Share{one_more, 110000});
    CHECK(discriminant.range.count == discriminants.size());
    CHECK(discriminant.domain.count == 110000);
    CHECK(infected_tests(analysed, result, "4 * a * a") == Share{100000, 110000});
    CHECK(infected_tests(analysed, result, "d <= 0") == Share{strict, 110000});
    CHECK(infected_tests(analysed, result, "sqrt(c)") == Share{other_root, real});
}

TEST_CASE("infection evaluates what the original skipped, and a read that would fail is a trap") {
    Analysed analysed(
        function_module("skips.c",
                        "int subject(int a, int b) { int t[2] = {7, 7}, *p = a ? t : (int*)(1L << 44);\n"
                        "int x = t[b]; if (a && *p > b) x++; return x; }"),
        integer_pairs(0, 1));
    const PieResult result = analysed.pie({.prove = false});
    CHECK(result.unstable == 0);
    CHECK(infected_tests(analysed, result, "t[a]") == Share{0, 4});
    CHECK(infected_tests(analysed, result, "t[-b]") == Share{2, 4});
    CHECK(infected_tests(analysed, result, "a || *p") == Share{2, 4});
}

TEST_CASE("PIE depends neither on jobs nor on where batches end") {
    Analysed analysed(
        function_module("loop.c",
                        "int subject(int a, int b) { int s = 0; for (int i = 0; i < a; i++) s += i % 3;\n"
                        "if (b > 99) s = 0; return s > b; }"),
        integer_pairs(0, 9));
    const PieResult whole = analysed.pie({.prove = false});
    PieAnalysis pieces(analysed.batch, analysed.metamutant, {.jobs = 3, .prove = false});
    for (std::size_t first = 0; first < 100; first += 20) {
        Tests part;
        for (std::size_t test = first; test < first + 20; ++test)
            part.add(analysed.tests[test]);
        analysed.batch.load(part);
        pieces.add(part);
    }
    const PieResult pieced = pieces.result();
    for (std::size_t index = 0; index < whole.locations.size(); ++index) {
        CHECK(pieced.locations[index].sensitivity->value == whole.locations[index].sensitivity->value);
        CHECK(pieced.locations[index].homogeneous == whole.locations[index].homogeneous);
        CHECK(pieced.locations[index].drdr == whole.locations[index].drdr);
    }
    const LocationFigures& unreached = *by_sensitivity(whole).front();
    CHECK(unreached.reached.hits == 0);
    CHECK(unreached.sensitivity->value == 0);
    CHECK_FALSE(unreached.infection);
    CHECK(whole.locations[analysed.location("i < a")].executions == 550);
}

TEST_CASE("distinct values are estimated once they no longer fit, whatever their order") {
    constexpr std::size_t slots = 4096;
    std::vector<std::uint64_t> scratch(slots);
    const auto estimate = [&](bool backwards) {
        std::vector<std::uint64_t> memory(DistinctHashes::bytes(slots) / 8);
        auto* set = new (memory.data()) DistinctHashes{};
        for (std::uint64_t value = 0; value < 100000; ++value)
            set->insert(mix_bits(backwards ? 99999 - value : value), slots, scratch.data());
        return static_cast<double>(std::uint64_t{set->count} << set->level);
    };
    CHECK(estimate(false) == estimate(true));
    CHECK(estimate(false) == doctest::Approx(100000).epsilon(0.1));
}

TEST_CASE("another index into a standard container infects only if its element differs or is missing") {
    Analysed analysed(function_module("index.cpp", R"(#include <string>
#include <vector>
static const std::vector<std::vector<int>> rows{{5, 5, 7}, {5, 6, 7}, {5}};
static const std::string text = "xxy";
int subject(int a, int b) { int n = rows[a][b]; char c = text[b + 1]; return n + c; })"),
                      integer_pairs(0, 1));
    const PieResult result = analysed.pie({.prove = false});
    CHECK(infected_tests(analysed, result, "rows[b][b]").hits == 1);  // 5 against 6
    CHECK(infected_tests(analysed, result, "rows[a][-b]").hits == 2); // past the end
    CHECK(infected_tests(analysed, result, "text[b + 0]").hits == 2); // x against y
    CHECK(infected_tests(analysed, result, "text[b + 2]").hits == 4); // y, then the NUL
}
