#include "base/text.hpp"
#include "testing/csv_records.hpp"

#include <set>

namespace pest {
namespace {

using namespace testing;

// a % b, with variants that fail when a is 7, fail when a < b, and crash when b is 1.
std::vector<std::string> run_remainder(std::vector<std::string> options) {
    options.insert(options.begin(), {"run", source_folder() / "harness/cli/cases/remainder", "--no-pie"});
    return options;
}

} // namespace

TEST_CASE("an exhaustive run gives exact counts, and leaves invalid tests out of the rate") {
    const auto rows =
        pest_records(run_remainder({"--domain", "a=0..9", "--domain", "b=0..4", "--exhaustive"}));
    REQUIRE(rows.size() == 3);
    CHECK(rows[0].at("variant") == "232_v1");
    CHECK(rows[0].at("class") == "232");
    CHECK(rows[0].at("tests") == "50");
    CHECK(rows[0].at("invalid") == "10");
    CHECK(rows[0].at("tests_failed") == "4");
    CHECK(rows[0].at("first_kill") == "37");
    CHECK(std::stod(rows[0].at("failure_rate")) == doctest::Approx(0.1));
    CHECK(rows[0].at("sensitivity").empty());
    CHECK(rows[1].at("tests_failed") == "6");

    const auto classes = pest_records(
        run_remainder({"--domain", "a=0..9,b=0..4", "--exhaustive", "--by", "class", "--class", "2"}));
    REQUIRE(classes.size() == 1);
    CHECK(classes[0].at("variants") == "2");
    CHECK(classes[0].at("variants_killed") == "2");
    CHECK(classes[0].at("tests_failed") == "10");
    CHECK(classes[0].count("variant") == 0);
    CHECK(classes[0].at("module_hash") ==
          pest_records(run_remainder({"--size", "1"})).at(0).at("module_hash"));
}

TEST_CASE("the table agrees with the matrix, and neither depends on jobs or isolation") {
    const Files folder;
    const auto run = [&](const char* sets, const char* size, const char* option, const char* value) {
        const auto rows =
            pest_records(run_remainder({"--domain", "a=0..99,b=2..3", "--sets", sets, "--size", size,
                                        "--matrix", folder / "m.csv", option, value, "--class", "232"}));
        return std::pair(rows, read_file(folder / "m.csv"));
    };
    CHECK((run("3", "40", "--isolation", "process") == run("3", "40", "--jobs", "1")));

    // Sets that share a batch, and sets that span two.
    for (const auto& [sets, size] : {std::pair("701", "100"), {"701", "10"}, {"3", "70000"}}) {
        const auto [rows, matrix] = run(sets, size, "--jobs", "1");
        CHECK((std::pair(rows, matrix) == run(sets, size, "--jobs", "5")));
        std::map<int, int> first_by_set;
        int failed = 0;
        for (const Record& cell : csv_records(matrix)) {
            if (cell.at("variant") == "232_v1") {
                ++failed;
                first_by_set.emplace(std::stoi(cell.at("set")), std::stoi(cell.at("test")));
            }
        }
        std::multiset<int> firsts;
        for (const auto [set, test] : first_by_set)
            firsts.insert(test);
        const std::size_t middle = std::stoul(sets) / 2;
        CHECK(std::stoi(rows[0].at("tests")) == std::stoi(sets) * std::stoi(size));
        CHECK(std::stoi(rows[0].at("tests_failed")) == failed);
        CHECK(std::stoul(rows[0].at("sets_killed")) == firsts.size());
        CHECK(std::stoi(rows[0].at("earliest_kill")) == *firsts.begin());
        CHECK(rows[0].at("first_kill") ==
              (middle < firsts.size() ? std::to_string(*std::next(firsts.begin(), middle)) : ""));
    }
}

TEST_CASE("invalid tests are reported with file and line, and kill nothing") {
    const Files folder({{"t.csv", "input,expected\n5 3,2\n7 0,0\n7 2,5\n7,0\n"}});
    const Finished run = run_pest(run_remainder({"--suite", "t.csv", "--format", "csv"}), folder.path());
    CHECK(run.status == 0);
    for (const char* place : {"t.csv:3: invalid test \"7 0\"", "t.csv:4: ", "t.csv:5: ", "3 of 4 tests"})
        CHECK(contains(run.errors, place));
    CHECK(csv_records(run.output).at(0).at("tests_failed") == "0");
    CHECK(csv_records(run.output).at(0).at("first_kill").empty());
}

TEST_CASE("a module with no default strategies runs random and its suites") {
    const Files folder({{"m/oracle.c", "int oracle(int a) { return 0; }\n"},
                        {"m/variants/v1.c", "int bug(int a) { return a == 123456; }\n"},
                        {"m/suites/mine.txt", "1\n123456\n"}});
    const auto rows = pest_records({"run", folder / "m", "--no-pie"});
    REQUIRE(rows.size() == 2);
    CHECK(rows[0].at("strategy") == "random");
    CHECK(rows[1].at("strategy") == "mine.txt");
    CHECK(rows[1].at("first_kill") == "2");
}

TEST_CASE("run explains what it cannot do") {
    const Files folder({{"t.txt", "1 2\n"}});
    const std::map<std::vector<std::string>, const char*> messages{
        {{"--strategy", "randm"}, "did you mean \"random\"?"},
        {{"--strategy", "tuples:mx=3"}, "did you mean \"max\"?"},
        {{"--strategy", "tuples:min=5,max=4"}, "max takes a whole number from 5"},
        {{"--strategy", "suite"}, "suite:file=..."},
        {{"--strategy", "t.txt"}, "--suite"},
        {{"--domain", "c=0..1"}, "the function takes (a, b)"},
        {{"--domain", "a=0-9"}, "NAME=LO..HI"},
        {{"--domain", "a=0..9", "--exhaustive"}, "narrower --domain"},
        {{"--suite", "t.txt", "--matrix", "./t.txt"}, "would overwrite the suite"},
        {{"--suite", "absent.txt"}, "absent.txt"}};
    for (const auto& [options, message] : messages) {
        const std::string errors = pest_refusal(run_remainder(options), folder.path());
        CHECK_MESSAGE(contains(errors, message), errors);
    }
    CHECK(read_file(folder / "t.txt") == "1 2\n");
}

TEST_CASE("an input model that misbehaves is named") {
    const Files folder({{"m/oracle.c", "int oracle(int a) { return 0; }\n"},
                        {"m/variants/v1.c", "int bug(int a) { return a == 123456; }\n"},
                        {"m/inputs.cpp", R"(#include <pest/inputs.hpp>
        #include <cstdlib>
        std::string make_test(pest::Choices& choose) {
            switch (*std::getenv("MISBEHAVE")) {
            case 'c': std::abort();
            case 'e': std::exit(0);
            case 't': return std::string().substr(1);
            case 'r': return std::to_string(choose.integer(2, 1));
            case 'q': while (true) choose.index(2);
            default: for (volatile bool again = true; again;) {}
            }
            return "";
        })"}});
    const std::map<const char*, const char*> messages{
        {"c", "crashed"},        {"e", "called exit"}, {"t", "threw an exception"},
        {"r", "inputs.cpp:8: "}, {"q", "must end"},    {"l", "does not return"}};
    for (const auto [way, message] : messages) {
        setenv("MISBEHAVE", way, 1);
        const std::string errors = pest_refusal({"run", folder / "m", "--no-pie"});
        CHECK_MESSAGE((contains(errors, "inputs.cpp") && contains(errors, message)), errors);
    }
}

TEST_CASE("the whole corpus is one table, though its modules' strategies differ") {
    const Finished run =
        run_pest({"run", "--all", "--no-pie", "--class", "3142", "--sets", "1", "--size", "10"});
    REQUIRE_MESSAGE(run.status == 0, run.errors);
    CHECK(run.output.find("class  title") == run.output.rfind("class  title"));
    for (const char* part : {"\nchess  (hash ", "\ntriangle  (hash ", "R100", " any", " modules\nall "})
        CHECK_MESSAGE(contains(run.output, part), run.output);
    for (const std::string_view line : split_lines(run.output))
        CHECK(display_width(line) <= 100);
}

TEST_CASE("the triangle table fits 100 columns, and shows every class, strategy and PIE") {
    const Finished run = run_pest({"run", "triangle"});
    REQUIRE_MESSAGE(run.status == 0, run.errors);
    for (const std::string_view line : split_lines(run.output))
        CHECK(display_width(line) <= 100);
    for (const char* part :
         {"R100", "R10 ", "T100", "T10 ", " M ", "3143_v2", "32223  ", "PIE", "16/17", "Rank correlation"})
        CHECK_MESSAGE(contains(run.output, part), part);
    CHECK(run.output == run_pest({"run", "triangle", "--jobs", "3"}).output);
}

TEST_CASE("a matrix replaces an earlier matrix, and no other file") {
    const Files folder({{"t.txt", "7 2\n"}, {"notes.csv", "mine\n"}});
    CHECK(contains(pest_refusal(run_remainder({"--suite", "t.txt", "--matrix", "notes.csv"}), folder.path()),
                   "notes.csv is there already"));
    CHECK(read_file(folder / "notes.csv") == "mine\n");
    for (const char* matrix : {"m.csv", "m.csv", "/dev/null"})
        CHECK(run_pest(run_remainder({"--suite", "t.txt", "--matrix", matrix}), folder.path()).status == 0);
    CHECK(csv_records(read_file(folder / "m.csv")).size() == 2); // 7 % 2 is neither -1 nor 7 % 1
}

TEST_CASE("two modules of one name are refused") {
    CHECK(contains(pest_refusal({"run", "triangle", "triangle"}), "two modules are called triangle"));
}

TEST_CASE("an enumerator is read with its scope, and shown by name if only the variant has it") {
    const Files folder(
        {{"m/oracle.cpp", "enum class Sign { minus, plus };\nSign oracle(int x) { return x < 0 ? Sign::minus "
                          ": Sign::plus; }\n"},
         {"m/variants/v1.cpp", "enum class Sign { minus, plus, nought };\nSign bug(int x) { return x < 0 ? "
                               "Sign::minus : x > 0 ? Sign::plus : Sign::nought; }\n"},
         {"t.csv", "x,expected\n0,Sign::plus\n1,Sign::minus\n"}});
    const auto answers = pest_records({"try", folder / "m", "0"});
    CHECK(answers.at(0).at("answer") == "plus");
    CHECK(answers.at(1).at("answer") == "nought");
    const auto rows = pest_records({"run", folder / "m", "--suite", folder / "t.csv", "--no-pie"});
    CHECK(rows.at(0).at("tests_failed") == "1");
    CHECK(rows.at(0).at("invalid") == "1");
}

} // namespace pest
