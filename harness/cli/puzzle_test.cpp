// For each black-box strategy, a tiny program whose fault it finds in every set, and random does not.
#include "testing/csv_records.hpp"

namespace pest {
namespace {

struct BlackBoxPuzzle {
    std::string parameters;
    std::string fault; // the condition under which the variant is wrong
    std::vector<std::string> options;
    std::string model;

    int sets_killed(const std::string& strategy) const {
        std::map<std::string, std::string> files{
            {"puzzle/oracle.c", "int oracle(" + parameters + ") { return 0; }\n"},
            {"puzzle/variants/v1.c",
             "#include <string.h>\nint bug(" + parameters + ") { return " + fault + "; }\n"}};
        if (!model.empty())
            files["puzzle/inputs.cpp"] = model;
        const testing::Files folder(files);
        std::vector<std::string> words{"run", folder / "puzzle", "--no-pie", "--strategy", strategy};
        words.insert(words.end(), options.begin(), options.end());
        return std::stoi(testing::pest_records(words).at(0).at("sets_killed"));
    }
};

} // namespace

TEST_CASE("exhaustive finds the one failing point of a domain") {
    const BlackBoxPuzzle puzzle{"int a, int b",
                                "a == 37 && b == 58",
                                {"--domain", "a=0..99,b=0..99", "--size", "10000", "--sets", "20"}};
    CHECK(puzzle.sets_killed("exhaustive") == 1); // its only set
    CHECK(puzzle.sets_killed("random") < 20);
}

TEST_CASE("boundary finds a fault in a corner") {
    const BlackBoxPuzzle puzzle{"int a, int b",
                                "a == 999999 && b == -1000000",
                                {"--domain", "a=0..1000000,b=-1000000..1000000", "--sets", "10"}};
    CHECK(puzzle.sets_killed("boundary") == 10);
    CHECK(puzzle.sets_killed("random") == 0);
}

TEST_CASE("combinatorial finds a fault in one pair of values") {
    const BlackBoxPuzzle puzzle{"int a, int b, int c, int d",
                                "b == 3 && d == 7",
                                {"--domain", "a=0..9,b=0..9,c=0..9,d=0..9", "--size", "130", "--sets", "50"}};
    CHECK(puzzle.sets_killed("combinatorial") == 50);
    CHECK(puzzle.sets_killed("random") < 45);
}

TEST_CASE("adaptive never misses a block of failures that random may") {
    const BlackBoxPuzzle puzzle{
        "double x", "x > 0.6 && x < 0.625", {"--domain", "x=0..1", "--size", "100", "--sets", "100"}};
    CHECK(puzzle.sets_killed("adaptive") == 100);
    CHECK(puzzle.sets_killed("random") < 100);
}

TEST_CASE("swarm overflows a stack that pops keep shallow") {
    const BlackBoxPuzzle puzzle{
        "const char* calls", "strspn(calls, \"+\") >= 32", {"--size", "200", "--sets", "10"}, R"(
        #include <pest/inputs.hpp>
        std::string make_test(pest::Choices& choose) {
            std::string calls;
            while (calls.size() < 40)
                calls += choose.pick({'+', '-', '?'});
            return calls;
        })"};
    CHECK(puzzle.sets_killed("swarm") == 10);
    CHECK(puzzle.sets_killed("random") == 0);
}

} // namespace pest
