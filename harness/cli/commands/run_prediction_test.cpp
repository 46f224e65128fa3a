#include "testing/csv_records.hpp"

#include <cmath>

namespace pest {

using namespace testing;

TEST_CASE("every variant has a location and an estimate, which does not depend on its code") {
    const std::string oracle = "#define LIMIT 3\n"
                               "static const int steps[2] = {1, 2};\n"
                               "struct pair { int low; int high; };\n"
                               "static struct pair pair_of(int a) { struct pair made = {a, a};\n"
                               "    return made; }\n"
                               "int oracle(int a) {\n"
                               "    int sum = steps[a % 2];\n"
                               "    if (a > LIMIT)\n"
                               "        sum += pair_of(a).high;\n"
                               "    if (a == 99)\n"
                               "        return -1;\n"
                               "    return sum; }\n";
    const auto edited = [&](const std::string& from, const std::string& to) {
        std::string text = std::string(oracle).replace(oracle.find(from), from.size(), to);
        return text.replace(text.find("oracle"), 6, "bug");
    };
    const Files folder({{"m/oracle.c", oracle},
                        {"m/variants/v1.c", edited("LIMIT 3", "LIMIT 4")},
                        {"m/variants/v2.c", edited("a > LIMIT", "a < LIMIT")},
                        {"m/variants/v3.c", edited("{1, 2}", "{1, 3}")},
                        {"m/variants/v4.c", edited("int high", "char high")},
                        {"m/variants/v5.c", edited("return made", "return (made.low = 0, made)")},
                        {"m/variants/v6.c", "int bug(int a) { return 0; }\n"},
                        {"m/variants/v7.c", edited("-1", "-2")}});
    const auto rows = pest_records({"run", folder / "m", "--domain", "a=0..9", "--exhaustive"});
    const std::array lines{"8", "8", "7", "9", "5", "7", "11"};
    REQUIRE(rows.size() == lines.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        INFO(rows[row].at("variant"), " at ", rows[row].at("location"));
        CHECK(rows[row].at("location").starts_with(std::string("oracle.c:") + lines[row] + ':'));
        CHECK((std::stod(rows[row].at("predicted")) > 0) == (row != 6));
    }
    CHECK(rows[0].at("predicted") == rows[1].at("predicted"));
    CHECK(rows[0].at("failure_rate") != rows[1].at("failure_rate"));
}

TEST_CASE("the estimate is the stated formula") {
    // Every mutant of the constant infects each of the 3 tests in 4 that reach it, and each change
    // propagates.
    const Files folder({{"m/oracle.c", "int oracle(int a) { if (a == 0) return a;\nreturn 7; }\n"},
                        {"m/variants/v1.c", "int bug(int a) { if (a == 0) return a;\nreturn 8; }\n"}});
    const Record row = pest_records({"run", folder / "m", "--domain", "a=0..3", "--exhaustive"}).at(0);
    REQUIRE(std::stod(row.at("infection")) == 1);
    CHECK(std::stod(row.at("predicted")) == doctest::Approx(0.3 * 0.75 * std::pow(3.5 / 4, 1.5 + 0.5)));
}

} // namespace pest
