// Reach and infection, against a count over every input of what the source says they are.
#include "base/text.hpp"
#include "testing/csv_records.hpp"

#include <fmt/format.h>
#include <functional>

namespace pest {
namespace {

using namespace testing;

using Condition = std::function<bool(int a, int b)>;

struct Fault {
    std::string from;
    std::string to;
    Condition reached;
    Condition infected; // if reached
};

constexpr int largest = 11;

int count_inputs(const Condition& condition) {
    int count = 0;
    for (int a = 0; a <= largest; ++a)
        for (int b = 0; b <= largest; ++b)
            count += condition(a, b) ? 1 : 0;
    return count;
}

std::map<std::string, std::string> module_with(const std::string& ending, const std::string& oracle,
                                               const std::vector<Fault>& faults) {
    std::map<std::string, std::string> files{{"m/oracle" + ending, oracle}};
    for (const Fault& fault : faults) {
        std::string text = oracle;
        REQUIRE_MESSAGE(contains(text, fault.from), fault.from);
        text.replace(text.find(fault.from), fault.from.size(), fault.to);
        files[fmt::format("m/variants/v{:02}{}", &fault - faults.data(), ending)] =
            text.replace(text.find("oracle"), 6, "bug");
    }
    return files;
}

void check_counts(const std::string& ending, const std::string& oracle, const std::vector<Fault>& faults) {
    const Files folder(module_with(ending, oracle, faults));
    const auto rows = pest_records({"run", folder / "m", "--no-pie", "--why", "--exhaustive", "--domain",
                                    fmt::format("a=0..{0},b=0..{0}", largest)});
    REQUIRE(rows.size() == faults.size());
    for (const Record& row : rows) {
        const Fault& fault = faults.at(std::stoul(row.at("variant").substr(1)));
        INFO(fault.from, " -> ", fault.to);
        CHECK(std::stoi(row.at("tests_reached")) == count_inputs(fault.reached));
        CHECK(std::stoi(row.at("tests_infected")) ==
              count_inputs([&](int a, int b) { return fault.reached(a, b) && fault.infected(a, b); }));
        CHECK(row.at("infection_exact") == "1");
    }
}

bool always(int, int) { return true; }

} // namespace

TEST_CASE("reach and infection are those of the changed statement") {
    const auto goes_on = [](int a, int) { return a != 0; };
    check_counts(
        ".c", R"(int limits[3] = {4, 6, 8};
        static int twice(int x) { return 2 * x; }
        int oracle(int a, int b) {
            int low = a % 2, high = b % 2, sum = 0;
            if (a == 0) return -1;
            if (a > 8) { low = 0; high = 0; }
            if (b > 9) b = 9;
            if (a < 3 && b < 5) sum = twice(b);
            for (int i = 0; i < a - 9; ++i) {
                int step = i + b;
                if (step == 3) continue;
                sum += step;
            }
            if (a == 5) sum += limits[b % 3];
            return sum + low + high > 12;
        })",
        {{"a % 2", "a % 3", always, [](int a, int) { return a % 2 != a % 3; }},
         {"return -1", "return -b", [](int a, int) { return a == 0; }, [](int, int b) { return b != 1; }},
         {"low = 0; ", "", [](int a, int) { return a > 8; }, [](int a, int) { return a % 2 == 1; }},
         {"b > 9", "b >= 9", goes_on, [](int, int b) { return b == 9; }},
         {"b = 9;", "b = 9; else high = 1;", [](int a, int b) { return a != 0 && b <= 9; },
          [](int a, int b) { return a > 8 || b % 2 == 0; }},
         {" && b < 5", "", [](int a, int) { return a != 0 && a < 3; }, [](int, int b) { return b >= 5; }},
         {"2 * x", "x * x", [](int a, int b) { return a != 0 && a < 3 && b < 5; },
          [](int, int b) { return b != 0 && b != 2; }},
         {"continue", "break", [](int a, int b) { return (a > 9 && b == 3) || (a == 11 && b == 2); }, always},
         {"sum += step;", "if (b == 7) return 1; sum += step;",
          [](int a, int b) { return a == 11 || (a == 10 && b != 3); }, [](int, int b) { return b == 7; }},
         {"6, 8}", "6, 7}", [](int a, int) { return a == 5; },
          [](int, int b) { return b < 9 && b % 3 == 2; }},
         {"a == 5", "5 == a", goes_on, [](int, int) { return false; }}});
}

TEST_CASE("a missing case among cases that look alike infects only the tests that it was for") {
    const auto is_last = [](int a, int b) { return a + 3 > b && b + 3 > a; };
    check_counts(
        ".c", R"(int oracle(int a, int b) {
            if (a + 3 <= b) return 0;
            if (b + 3 <= a) return 0;
            if (a == b && b == 4) return 1;
            if (a == b || b == 4 || a == 4) return 2;
            return 3;
        })",
        {{"if (a + 3 <= b) return 0;", "", always, [](int a, int b) { return a + 3 <= b; }},
         {"if (b + 3 <= a) return 0;", "", [](int a, int b) { return a + 3 > b; },
          [](int a, int b) { return b + 3 <= a; }},
         {"if (a == b && b == 4) return 1;", "", is_last, [](int a, int b) { return a == 4 && b == 4; }}});
}

TEST_CASE("reach and infection are followed through members and the library, and past a new return") {
    check_counts(".cpp", R"(#include <array>
        struct Tally {
            std::array<int, 4> cells{1, 1, 2, 3};
            int total = 0;
            void add(int at) { total += cells[at % 4]; }
        };
        int oracle(int a, int b) {
            Tally tally;
            if (a > 5) tally.add(b);
            return tally.total > 2;
        })",
                 {{"at % 4", "at % 3", [](int a, int) { return a > 5; },
                   [](int, int b) { return b > 2 && b != 4 && b != 9; }},
                  {"tally.add(b);", "{ if (b == 2) return 0; tally.add(b); }",
                   [](int a, int) { return a > 5; }, [](int, int b) { return b == 2; }}});
}

TEST_CASE("each survivor has its cause, in the table, by class and in replay") {
    std::map<std::string, std::string> files = module_with(".c", R"(#include <stdlib.h>
        int oracle(int a, int b) {
            if (a == 99) return 5;
            int half = a / 2;
            if (b > 50) half = 0;
            srand(1);
            return half > 3;
        })",
                                                           {{"return 5", "return 6"},
                                                            {"b > 50", "b > 51"},
                                                            {"a / 2", "(a + 1) / 2"},
                                                            {"srand(1);", ""},
                                                            {"half > 3", "half > 4"}});
    files["t.txt"] = "8 0\n11 0\n3 0\nx\n";
    const Files folder(files);
    const auto rows = pest_records({"run", "./m", "--suite", "t.txt"}, folder.path());
    REQUIRE(rows.size() == 5);
    const std::array causes{"unreached", "uninfected", "masked", "unclear"};
    const Record sums =
        pest_records({"run", "./m", "--suite", "t.txt", "--by", "class"}, folder.path()).at(0);
    const std::string table = run_pest({"run", "./m", "--suite", "t.txt"}, folder.path()).output;
    for (std::size_t cause = 0; cause < causes.size(); ++cause) {
        for (std::size_t row = 0; row < rows.size(); ++row)
            CHECK(rows[row].at(causes[cause]) == (row == cause ? "1" : "0"));
        CHECK(rows[cause].at("infection_exact") == (cause == 3 ? "0" : "1"));
        CHECK(sums.at(causes[cause]) == "1");
        CHECK_MESSAGE(contains(table, fmt::format("v0{}     {}\n", cause, causes[cause])), table);
    }
    CHECK(pest_records({"run", "./m", "--suite", "t.txt", "--no-pie"}, folder.path())
              .at(0)
              .at("tests_reached")
              .empty());

    const auto replayed = pest_records({"replay", "./m", "--suite", "t.txt"}, folder.path());
    CHECK(replayed.at(0).at("nearest_test").empty());
    CHECK(replayed.at(2).at("missed") == "masked");
    CHECK(replayed.at(2).at("tests_infected") == "2");
    CHECK(replayed.at(2).at("nearest_input") == "3 0");
    CHECK(replayed.at(4).at("missed").empty());

    for (const Record& row : pest_records({"run", "./m", "--no-pie", "--why", "--strategy", "coverage",
                                           "--variant", "v04", "--domain", "a=8..9,b=0..1", "--size", "20"},
                                          folder.path()))
        CHECK(row.at("tests_infected") == row.at("tests_failed"));
}

} // namespace pest
