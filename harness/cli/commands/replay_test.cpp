#include "testing/csv_records.hpp"

namespace pest {

using testing::pest_records;

TEST_CASE("replay finds the cell that run reported, and shrinks it within the domain") {
    const testing::Files folder;
    const std::string module = testing::source_folder() / "harness/cli/cases/remainder";
    for (const std::string strategy : {"random", "adaptive", "coverage"}) {
        const auto with_tests = [&](std::vector<std::string> words) {
            words.insert(words.end(), {"--strategy", strategy, "--domain", "a=5..50,b=3..90", "--size", "60",
                                       "--seed", "9"});
            return pest_records(words);
        };
        with_tests({"run", module, "--no-pie", "--sets", "3", "--matrix", folder / "m.csv"});
        std::vector<std::string> failing;
        for (const testing::Record& cell : testing::csv_records(read_file(folder / "m.csv")))
            if (cell.at("variant") == "232_v2" && cell.at("set") == "3")
                failing.push_back(cell.at("test"));
        REQUIRE(failing.size() > 1);

        const testing::Record kill = with_tests({"replay", module, "232_v2", "--set", "3"}).at(0);
        CHECK(kill.at("test") == failing.front());
        CHECK(kill.at("minimal_input") == "5 6");
        CHECK(kill.at("minimal_oracle_answer") == "5");
        CHECK(kill.at("minimal_variant_answer") == "0");
        CHECK(with_tests({"replay", module, "232_v2", "--set", "3", "--test", failing.back()})
                  .at(0)
                  .at("test") == failing.back());
    }
}

TEST_CASE("replay shrinks a suite's test by its bytes, and saves a suite that kills") {
    const testing::Files folder({{"t.txt", "3 4 6\n  +512 512\t512 \n"}});
    const Finished run = testing::run_pest(
        {"replay", "triangle", "231_v1", "3143_v2", "--suite", "t.txt", "--out", "small.txt"}, folder.path());
    for (const char* part :
         {"231_v1 is killed by test 2", "\"1 1 1\"", "equilateral", "isosceles", "3143_v2 survives 2 tests"})
        CHECK_MESSAGE(testing::contains(run.output, part), run.output);
    CHECK(read_file(folder / "small.txt") == "1 1 1\n");
    CHECK(testing::contains(
        testing::pest_refusal({"replay", "triangle", "--suite", "t.txt", "--out", "t.txt"}, folder.path()),
        "exists"));
}

} // namespace pest
