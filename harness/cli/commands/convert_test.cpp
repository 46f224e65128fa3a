#include "testing/csv_records.hpp"

using namespace pest;
using namespace pest::testing;

TEST_CASE("a suite goes through every form and back, and nothing is overwritten") {
    const std::string module = source_folder() / "harness/cli/cases/remainder";
    const Files files({{"a.csv", "input,expected\n7 2,1\n-9 4,\n"}, {"words.txt", "seven 2\n"}});
    const auto convert = [&](const std::string& from, const std::string& to) {
        const Finished run = run_pest({"convert", from, to, "--module", module}, files.path());
        REQUIRE_MESSAGE(run.status == 0, run.errors);
        return run.errors;
    };
    convert("a.csv", "b.jsonl");
    CHECK(contains(convert("b.jsonl", "corpus/"), "left out 1 expected answer"));
    convert("corpus", "c.zip");
    REQUIRE(run_pest({"convert", "c.zip", "d", "--test-comp", "--module", module}, files.path()).status == 0);
    convert("d", "e.txt");
    CHECK(read_file(files / "e.txt") == "7 2\n-9 4\n");
    CHECK(pest_records({"run", module, "--suite", files / "c.zip", "--no-pie"})[0]["tests"] == "2");

    CHECK(contains(pest_refusal({"convert", "e.txt", "a.csv"}, files.path()), "a.csv: exists already"));
    CHECK(contains(pest_refusal({"convert", "e.txt", "f.zip"}, files.path()), "give --module"));
    CHECK(contains(pest_refusal({"convert", "words.txt", "f.zip", "--module", module}, files.path()),
                   "holds only numbers"));
}

TEST_CASE("reduce finds the two tests that greedy choice would make three") {
    // Bit N of a test kills variant N. 30 kills the most, but leaves 1 and 32 to two more tests.
    std::map<std::string, std::string> sources{{"m/oracle.c", "int oracle(int a) { return 0; }\n"},
                                               {"s.csv", "input,expected\n30,0\nx,\n7,0\n0,\n56,\n63,1\n"}};
    for (int bit = 0; bit < 7; ++bit)
        sources["m/variants/v" + std::to_string(bit) + ".c"] =
            "int bug(int a) { return a >> " + std::to_string(bit) + " & 1; }\n";
    const Files files(sources);
    const Finished run = run_pest({"reduce", "m", "s.csv", "--out", "small.csv"}, files.path());
    CHECK(run.errors == "pest: kept 2 of 6 tests (2 invalid); they kill the same 6 of 7 variants\npest: that "
                        "is the minimum\n");
    CHECK(read_file(files / "small.csv") == "input,expected\n7,0\n56,\n");
}
