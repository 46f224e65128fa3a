#include "testing/csv_records.hpp"

namespace pest {
namespace {

using namespace testing;

std::vector<std::string> run_own(const std::string& strategy, const char* size = "10") {
    return {
        "run", source_folder() / "harness/cli/cases/remainder", "--no-pie", "--strategy", strategy, "--size",
        size};
}

Record run_example(const std::string& strategy, const char* fault_class, const char* size) {
    return pest_records({"run", "triangle", "--no-pie", "--strategy", strategy, "--class", fault_class,
                         "--sets", "2", "--size", size},
                        source_folder() / "docs/examples")
        .at(0);
}

} // namespace

TEST_CASE("the shipped examples find faults") {
    CHECK(run_example("command:python3 my_gen.py", "3128", "100").at("sets_killed") == "2");
    CHECK(run_example("command:python3 raw_bytes.py", "3142", "100").at("sets_killed") == "2");
    CHECK(run_example("mine.cpp:repeat=0.5", "231", "500").at("sets_killed") == "2");
}

TEST_CASE("the shipped interactive example follows branch distances to a needle") {
    const Files folder(
        {{"m/oracle.c", "int oracle(int a, int b, int c) { return 0; }\n"},
         {"m/variants/v1.c", "int bug(int a, int b, int c) { return a == 54321 && c == -777; }\n"}});
    const auto rows = pest_records(
        {"run", folder / "m", "--no-pie", "--strategy", "interactive:python3 guided.py", "--sets", "3"},
        source_folder() / "docs/examples");
    CHECK(rows.at(0).at("sets_killed") == "3");
}

TEST_CASE("a generator is cut at the budget, and may stop before it") {
    CHECK(pest_records(run_own("command:yes 7 2", "100000")).at(0).at("tests_failed") == "100000");
    CHECK(pest_records(run_own("command:echo $PEST_COUNT 3; sleep 60", "1")).at(0).at("tests") == "1");
    const Record row = pest_records(run_own(R"(command:printf '1 2\r\n\n{"input": "7\\t2"}\n7 3')")).at(0);
    CHECK(row.at("tests") == "3");
    CHECK(row.at("tests_failed") == "2");
    CHECK(row.at("invalid") == "0");
}

TEST_CASE("every line of a generator that outruns the tests arrives, in order") {
    const Record row = pest_records(run_own("command:seq -f '%.0f 2' 300000 -1 1", "1000000")).at(0);
    CHECK(row.at("tests") == "300000");
    CHECK(row.at("invalid") == "0");
    CHECK(row.at("first_kill") == "299994");
}

TEST_CASE("a generator that fails, stalls or prints nothing is an error that shows its standard error") {
    setenv("PEST_GENERATOR_TIMEOUT", "0.5", 1);
    const std::map<std::string, const char*> messages{
        {"command:echo 1 2; echo $((6*7))oops >&2; exit 3", "exit status 3 after 1 test"},
        {"command:echo $((6*7))oops >&2", "printed no test"},
        {"command:echo $((6*7))oops >&2; sleep 60", "gave no test for 0.5 seconds"},
        {"command:echo $((6*7))oops >&2; yes ''", "gave no test"},
        {"interactive:echo $((6*7))oops >&2; echo 1 2; read reply", "gave no test"}};
    for (const auto& [strategy, message] : messages) {
        const std::string errors = pest_refusal(run_own(strategy));
        CHECK_MESSAGE((contains(errors, message) && contains(errors, "42oops")), errors);
    }
    unsetenv("PEST_GENERATOR_TIMEOUT");
}

TEST_CASE("an interactive generator hears of the variant under test") {
    const Files folder;
    std::vector<std::string> words =
        run_own(R"(interactive:printf '7 2\n4 2\n1 0\n\n'; read -r reply; echo "$reply" >> replies)");
    words.insert(words.end(), {"--class", "232", "--jobs", "1"});
    pest_records(words, folder.path());
    const std::string replies = read_file(folder / "replies");
    CHECK_MESSAGE(replies.starts_with(R"({"tests":[{"verdict":"fail","covered":[1],)"), replies);
    for (const char* part : {R"({"verdict":"pass","covered":[0],"distances":{"1":3}})",
                             R"("verdict":"invalid")", R"("remaining":7)", R"("line":2)"})
        CHECK_MESSAGE(contains(replies, part), replies);
}

} // namespace pest
