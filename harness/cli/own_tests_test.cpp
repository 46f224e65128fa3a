// mutate, pie and advise through a project's own build and tests.
#include "base/text.hpp"
#include "testing/schemas.hpp"
#include "testing/testing.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

using namespace pest;
using namespace pest::testing;

namespace {

using Options = std::vector<std::string>;

constexpr const char* larger_source =
    "int larger(int a, int b) {\n    if (a > b)\n        return a;\n    return b;\n}\n";
constexpr const char* larger_makefile = "check: test.o lib.o\n\t$(CC) -o check test.o lib.o -pthread\n";
const Options by_make{"--build-command", "make", "--test-command", "./check"};

Finished shell_in(const Files& files, const std::string& command) {
    return run_program({.words = {"sh", "-c", command}, .folder = files.path()});
}

Finished on_project(const Files& files, Options words, const Options& more = {},
                    const char* command = "mutate") {
    words.insert(words.begin(), {command, "--jobs", "1"});
    words.insert(words.end(), more.begin(), more.end());
    return run_pest(words, files.path());
}

struct Mutants {
    Finished done;
    nlohmann::json rows;

    Mutants(const Files& files, const Options& project, Options more = {}) {
        more.insert(more.end(), {"--format", "json"});
        done = on_project(files, project, more);
        REQUIRE_MESSAGE(done.status == 0, done.errors);
        rows = nlohmann::json::parse(done.output);
    }

    // Its status, then for a killed one its verdict and its killer.
    std::string of(int line, std::string_view original, std::string_view replacement) const {
        for (const nlohmann::json& row : rows)
            if (row["line"] == line && row["original"] == original &&
                trim(row["replacement"].get<std::string>()) == replacement)
                return row["status"] != "killed"
                           ? row["status"].get<std::string>()
                           : row["verdict"].get<std::string>() + " by " + row["killed_by"].get<std::string>();
        return "absent";
    }
    std::size_t count(const char* status) const {
        return std::ranges::count_if(rows,
                                     [&](const nlohmann::json& row) { return row["status"] == status; });
    }
};

std::string snapshot_of(const Files& files) {
    return shell_in(files, "find . -type f -printf '%p %s %T@\\n' | sort").output;
}

} // namespace

TEST_CASE("each verdict is that of a rebuild and a native run, and the project is left as it was") {
    const Files files(
        {{"lib.c", "static int base = 0;\n"
                   "__attribute__((constructor)) static void start(void) { base = 10; }\n"
                   "int first_odd(const char* digits) {\n"
                   "    int found = base;\n"
                   "    for (; *digits != 0; ++digits)\n"
                   "        if (*digits & 1) {\n"
                   "            found = *digits - '0';\n"
                   "            break;\n"
                   "        }\n"
                   "    return found;\n"
                   "}\n"},
         {"test.c",
          "#include <stdio.h>\nint first_odd(const char*);\n"
          "int main(void) {\n"
          "    static char zeros[64]; char* digits = zeros + 32; int wanted, failed = 0;\n"
          "    FILE* data = fopen(\"data/cases\", \"r\");\n"
          "    while (fscanf(data, \"%s %d\", digits, &wanted) == 2) failed |= first_odd(digits) != wanted;\n"
          "    return failed;\n}\n"},
         {"data/cases", "24 10\n2357 3\n"},
         {"Makefile", larger_makefile}});
    REQUIRE(shell_in(files, "make").status == 0); // its own objects must not be taken for PEST's
    const std::string before = snapshot_of(files);
    const Files exported;
    const Mutants mutants(files, by_make, {"--export", exported.path()});
    CHECK(snapshot_of(files) == before);
    CHECK(mutants.of(2, "10", "9") == "wrong by ./check");
    CHECK(mutants.of(8, "break", "(void)0") == "wrong by ./check");
    CHECK(mutants.of(5, "++digits", "(void)0") == "hang by ./check");
    CHECK(mutants.of(5, "!=", ">") == "survived");
    CHECK(!contains(mutants.done.errors, "judged by time"));
    for (const nlohmann::json& row : mutants.rows) {
        if (row["verdict"] == "hang")
            continue;
        const Finished native =
            shell_in(files, fmt::format("cc -w -o check test.o {}.c && ./check",
                                        shell_word(exported / row["id"].get<std::string>())));
        CHECK_MESSAGE((native.status != 0) == (row["status"] == "killed"), row.dump());
    }
    CHECK(Mutants(files, by_make, {"--no-prune"}).count("killed") == mutants.count("killed"));
}

TEST_CASE("only passing or failing counts, and the suite must be green and steady") {
    const auto with_test = [](const std::string& body) {
        return std::map<std::string, std::string>{
            {"lib.c", larger_source},
            {"test.c", "#include <stdio.h>\n#include <unistd.h>\nint larger(int, int);\nint main(void) { " +
                           body + " }\n"},
            {"Makefile", larger_makefile}};
    };
    CHECK(Mutants(Files(with_test("printf(\"%d %d\", larger(1, 2), larger(2, 1));")), by_make)
              .count("killed") == 0);

    const Finished red =
        on_project(Files(with_test("puts(\"99 expected\"); return larger(1, 2) != 99;")), by_make);
    CHECK(red.status == 2);
    CHECK(red.output.empty());
    CHECK(contains(red.errors, "\"./check\" fails with no mutant (exit status 1)"));
    CHECK(contains(red.errors, "99 expected"));

    // Process ids count up in the sandbox.
    const Finished flaky =
        on_project(Files(with_test("puts(\"heads\"); return getpid() % larger(1, 2);")), by_make);
    CHECK(flaky.status == 2);
    CHECK(contains(flaky.errors, "is flaky"));
    CHECK(contains(flaky.errors, "heads"));
}

TEST_CASE("a mutant can harm neither the user's files nor the next mutant's") {
    const Files elsewhere({{"precious", "kept"}});
    const Files files(
        {{"lib.c", fmt::format("#include <stdio.h>\n"
                               "int tidy(int all) {{\n"
                               "    if (all > 1) {{ remove(\"data\"); remove(\"lib.c\"); remove(\"{}\"); }}\n"
                               "    return 0;\n}}\n",
                               elsewhere / "precious")},
         {"test.c",
          "#include <stdio.h>\nint tidy(int);\n"
          "int main(void) { return !fopen(\"data\", \"r\") || !fopen(\"new\", \"wx\") || tidy(0); }\n"},
         {"data", ""},
         {"Makefile", larger_makefile}});
    const std::string before = snapshot_of(files);
    const Mutants mutants(files, by_make, {"--operator", "relational"});
    CHECK(mutants.count("survived") == 5);
    CHECK(snapshot_of(files) == before);
    CHECK(read_file(elsewhere / "precious") == "kept");
}

TEST_CASE("tests may use threads, child processes and a sanitizer") {
    const Files files(
        {{"lib.c", "#include <stdlib.h>\n"
                   "int twice(int a) { return a * 2; }\n"
                   "int positive(int a) { return a > 0 || (abort(), 0); }\n"
                   "void clear(char* bytes, int size) { for (int i = 0; i < size; ++i) bytes[i] = 0; }\n"},
         {"test.c", "#include <pthread.h>\n#include <sys/wait.h>\n#include <unistd.h>\n"
                    "int twice(int), positive(int); void clear(char*, int);\n"
                    "void* work(void* failed) { for (int i = 0; i < 9999; ++i) if (twice(i) != i + i) "
                    "*(int*)failed = 1; return 0; }\n"
                    "int main(void) {\n"
                    "    int failed = 0, status; pthread_t other; char bytes[4];\n"
                    "    if (fork() == 0) _exit(!positive(0));\n"
                    "    wait(&status); clear(bytes, 4);\n"
                    "    pthread_create(&other, 0, work, &failed); work(&failed); pthread_join(other, 0);\n"
                    "    return failed || !WIFSIGNALED(status);\n}\n"}});
    const Mutants mutants(files,
                          {"--build-command",
                           "gcc -fsanitize=address -fconserve-stack -pthread lib.c test.c -o check",
                           "--test-command", "./check"},
                          {"--operator", "relational,arithmetic"});
    CHECK(mutants.of(2, "*", "+") == "wrong by ./check");
    CHECK(mutants.of(3, ">", ">=") == "wrong by ./check");
    CHECK(mutants.of(3, ">", "<") == "survived");
    CHECK(mutants.of(4, "<", "<=") == "wrong by ./check");
    CHECK(mutants.of(4, "<", "!=") == "survived");
}

TEST_CASE("a verdict is reused until something that it ran changes") {
    const Files files(
        {{"lib.c", std::string(larger_source) + "int half(int a) { return a / 2; }\n"},
         {"limit.h", "static inline int limit(void) { return 7; }\n"},
         {"test.c", "#include \"limit.h\"\n#include <stdio.h>\nint larger(int, int), half(int);\n"
                    "int main(int count, char** words) {\n"
                    "    if (count > 1) return half(8) > 4 || limit() < 7;\n"
                    "    return getc(fopen(\"strict\", \"r\")) == 'y' && larger(2, 1) != 2;\n}\n"},
         {"strict", "y"},
         {"Makefile", larger_makefile}});
    const Options project{"--build-command", "make",           "--test-command",
                          "./check",         "--test-command", "./check half"};
    const Mutants first(files, project);
    CHECK(first.of(2, ">", "<") == "wrong by ./check");
    const Mutants again(files, project);
    CHECK(again.rows == first.rows);
    CHECK(contains(again.done.errors, "from an earlier run"));

    write_file(files / "limit.h",
               "static inline int limit(void) { return 9; }\n"); // which the Makefile does not know of
    const Mutants edited(files, project);
    CHECK(edited.of(1, "9", "8") == "survived");
    CHECK(contains(edited.done.errors, "from an earlier run"));
    CHECK(edited.rows == Mutants(files, project, {"--fresh"}).rows);

    write_file(files / "strict", "n");
    CHECK(Mutants(files, project).of(2, ">", "<") == "unreached");
}

TEST_CASE("a CMake project gives its tests, their properties and their cases") {
    const Files files(
        {{"CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.20)\nproject(p CXX)\nset(CMAKE_CXX_STANDARD "
          "17)\nenable_testing()\n"
          "add_library(lib SHARED src/lib.cpp)\ntarget_include_directories(lib PUBLIC src)\n"
          "add_executable(unit tests/unit.cpp)\ntarget_link_libraries(unit lib)\nadd_test(NAME unit COMMAND "
          "unit)\n"
          "add_executable(tool tests/tool.cpp)\ntarget_link_libraries(tool lib)\n"
          "add_test(NAME make COMMAND touch made)\nset_tests_properties(make PROPERTIES FIXTURES_SETUP f)\n"
          "add_test(NAME print COMMAND tool)\n"
          "set_tests_properties(print PROPERTIES ENVIRONMENT N=5 PASS_REGULAR_EXPRESSION \"^15\" "
          "FIXTURES_REQUIRED f)\n"},
         {"src/lib.hpp", "template <class T> T largest(T a, T b) { return a < b ? b : a; }\n"
                         "template <class T> T unused(T a) { return a + 1; }\n"
                         "constexpr int square(int a) { return a * a; }\n"
                         "struct Money {\n    int cents = 100;\n"
                         "    Money operator+(Money b) const { return {cents + b.cents}; }\n"
                         "    Money operator-(Money b) const { return {cents - b.cents}; }\n};\n"
                         "int triple(int); double at_least_one(double); Money with_fee(Money);\n"},
         {"src/lib.cpp", "#include \"lib.hpp\"\n#include <cstdio>\n\n\n\n\n\n\n\n"
                         "int triple(int a) { std::fprintf(stderr, \"%.0d\", a - 5); return a * 3; }\n"
                         "double at_least_one(double a) { return largest(a, 1.0); }\n"
                         "Money with_fee(Money a) { return a + Money(); }\n"},
         {"tests/tool.cpp", "#include \"lib.hpp\"\n#include <cstdio>\n#include <cstdlib>\n"
                            "int main() { std::printf(\"%d\", std::fopen(\"made\", \"r\") ? "
                            "triple(std::atoi(std::getenv(\"N\"))) : 0); }\n"},
         {"tests/unit.cpp",
          "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include \"lib.hpp\"\n#include <doctest/doctest.h>\n"
          "static_assert(square(2) == 4);\n"
          "TEST_CASE(\"equal ints\") { CHECK(largest(2, 2) == 2); }\n"
          "TEST_CASE(\"doubles, in the library\") { CHECK(at_least_one(0.5) == 1); }\n"
          "TEST_CASE(\"fee\") { CHECK(with_fee({5}).cents == 105); }\n"}});
    REQUIRE(shell_in(files, "cmake -B build -DCMAKE_CXX_COMPILER=g++").status == 0);
    const std::string before = snapshot_of(files);
    const Options project{"--build", "build"};
    const Mutants mutants(files, project);
    CHECK(snapshot_of(files) == before);
    CHECK(mutants.of(1, "<", ">") == "wrong by doubles, in the library");
    CHECK(std::ranges::count_if(mutants.rows, [](auto& row) {
              return row["line"] == 1 && row["operator"] == "relational";
          }) == 5);
    CHECK(mutants.of(5, "100", "99") == "wrong by fee");
    CHECK(mutants.of(7, "-", "+") == "unreached");
    CHECK(mutants.of(10, "*", "+") == "wrong by print");
    CHECK(mutants.of(10, "-", "+") == "absent");
    CHECK(mutants.of(12, "+", "-") == "wrong by fee");
    CHECK(contains(mutants.done.errors, "src/lib.hpp:2:34: a template that is never instantiated"));
    CHECK(contains(mutants.done.errors, "src/lib.hpp:3:31: its function also runs at compile time"));
    CHECK(contains(mutants.done.errors, "in logging and assertions"));

    CHECK(
        contains(on_project(files, project, {"--by", "test", "--only", "with_fee", "--format", "csv"}).output,
                 "\nequal ints,0,0\n"));
    const Finished pie = on_project(files, project, {"--format", "csv"}, "pie");
    CHECK_MESSAGE(contains(pie.output, "\nsrc/lib.hpp,1,42,return,0.5,"), pie.output, pie.errors);
}

TEST_CASE("the build may run the project's code, in which no mutant is then active") {
    const Files files({{"lib.cpp", "bool odd(int a) { return [&] { return a % 2; }() == 1; }\n"},
                       {"test.cpp", "bool odd(int);\nint main() { return !odd(3) || odd(2); }\n"}});
    const Mutants mutants(
        files, {"--build-command", "c++ lib.cpp test.cpp -o check && ./check", "--test-command", "./check"});
    CHECK(mutants.of(1, "==", "!=") == "wrong by ./check");
    CHECK(mutants.of(1, "%", "*") == "wrong by ./check");
}

TEST_CASE("a mutant that first infects late in a long test is killed") {
    const Files files({{"lib.c", "int below(int a) { return a < 90000; }\n"},
                       {"test.c", "int below(int);\nint main(void) { int n = 0; for (int i = 0; i < 99999; "
                                  "++i) n += below(i); return n != 90000; }\n"},
                       {"Makefile", larger_makefile}});
    CHECK(Mutants(files, by_make, {"--operator", "relational"}).of(1, "<", "<=") == "wrong by ./check");
}

TEST_CASE("Unity's cases are run one by one") {
    const Files files(
        {{"lib.c", larger_source},
         {"unity.c",
          "int failures;\nvoid UnityConcludeTest(void) {}\n"
          "void UnityDefaultTestRun(void (*test)(void), const char* name, int line) { test(); }\n"},
         {"test.c", "extern int failures; int larger(int, int); void UnityDefaultTestRun(void (*)(void), "
                    "const char*, int);\n"
                    "void left(void) { failures += larger(2, 1) != 2; }\nvoid right(void) { failures += "
                    "larger(1, 2) != 2; }\n"
                    "int main(void) { UnityDefaultTestRun(left, \"left\", 1); UnityDefaultTestRun(right, "
                    "\"right\", 2); return failures; }\n"}});
    const Mutants mutants(files, {"--build-command", "cc *.c -o check", "--test-command", "./check"});
    CHECK(mutants.of(3, "a", "b") == "wrong by left");
    CHECK(mutants.of(4, "b", "a") == "wrong by right");
}

TEST_CASE("changed lines are reported as SARIF, from the repository's root") {
    const Files files(
        {{"part/lib.c", larger_source},
         {"part/test.c", "int larger(int, int);\nint main(void) { return larger(1, 2) != 2; }\n"},
         {"part/Makefile", larger_makefile}});
    REQUIRE(shell_in(files, "git init -q . && git add . && git -c user.name=a -c user.email=a@b commit -qm a")
                .status == 0);
    const auto since_head = [&](const Options& more) {
        Options words{"mutate",          "--since", "HEAD",           "--fail-under",   "100%",
                      "--build-command", "make",    "--test-command", "make && ./check"};
        words.insert(words.end(), more.begin(), more.end());
        return run_pest(words, files / "part");
    };
    CHECK(since_head({}).status == 0);
    write_file(files / "part/lib.c",
               std::string(larger_source).replace(std::string_view(larger_source).find('>'), 1, ">="));
    const Finished done = since_head({"--sarif", "../out.sarif", "--format", "csv"});
    CHECK_MESSAGE(done.status == 1, done.errors);
    const Finished valid = validate_by_schema("sarif", files / "out.sarif");
    CHECK_MESSAGE(valid.status == 0, valid.errors);
    const auto run = nlohmann::json::parse(read_file(files / "out.sarif"))["runs"][0];
    CHECK(run["tool"]["driver"]["rules"][0]["help"].contains("text"));
    std::string accepted;
    for (const nlohmann::json& result : run["results"]) {
        CHECK(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "part/lib.c");
        CHECK(result["locations"][0]["physicalLocation"]["region"]["startLine"] == 2);
        accepted +=
            result["partialFingerprints"]["primaryLocationLineHash"].get<std::string>().substr(0, 12) + '\n';
    }
    write_file(files / "accepted", accepted);
    CHECK(since_head({"--accept", "../accepted"}).status == 0);
}

TEST_CASE("advice passes over dead stores, defensive initialisers and lines whose mutants all die") {
    const Files files(
        {{"lib.c", "int calls;\nint sum_to(int n) {\n    int s = 0, t = 0;\n    t = n;\n    calls += n;\n"
                   "    for (int i = 1; i <= t; i++)\n        s += i;\n    if (n < 0)\n        return -1;\n"
                   "    return s > 1000 ? 1000 : s;\n}\n"},
         {"test.c", "int sum_to(int);\nint main(void) { return sum_to(3) != 6 || sum_to(4) != 10 || "
                    "sum_to(500) != 1000; }\n"},
         {"Makefile", larger_makefile}});
    const Finished done = on_project(files, by_make, {"--format", "csv"}, "advise");
    CHECK_MESSAGE(contains(done.output, ",lib.c,5,assert,"), done.errors);
    CHECK(contains(done.output, ",lib.c,9,test,"));
    CHECK(!contains(done.output, "t = 0"));
    CHECK(!contains(done.output, "s += i"));
}
