#include "base/text.hpp"
#include "project/changed_lines.hpp"
#include "project/compile_commands.hpp"
#include "project/compiler_call.hpp"
#include "project/frameworks.hpp"
#include "project/test_list.hpp"
#include "testing/testing.hpp"

using namespace pest;
using namespace pest::testing;

using Strings = std::vector<std::string>;

TEST_CASE("tests and third parties' code are no own code, unless they are named") {
    OwnCode own{"/work/tests/p", "/work/tests/p/out"};
    for (const char* name :
         {"a.c", "src/attest.cpp", "include/p/spec.h", "lib/format_spec.h", "src/contest/latest.c"})
        CHECK_MESSAGE(own.contains(own.root / name), name);
    for (const char* name :
         {"test.c", "tests/a.c", "src/ParserTest.cpp", "src/a.test.cpp", "unit-tests/a.c", "test2.c",
          "third_party/z/z.c", "out/config.h", "doctest.h", "googletest-1.16/a.cc", "../q/a.c"})
        CHECK_MESSAGE(!own.contains((own.root / name).lexically_normal()), name);
    own.chosen = {own.root / "test.c", own.root / "vendor"};
    own.excluded = {own.root / "vendor/b"};
    CHECK(own.contains(own.root / "test.c"));
    CHECK(own.contains(own.root / "vendor/a.c"));
    CHECK(!own.contains(own.root / "vendor/b/a.c"));
    CHECK(!own.contains(own.root / "a.c"));
}

TEST_CASE("a compiler's command line is taken apart") {
    const CompilerCall compile = read_compiler_call({"cc", "-O2", "-Werror", "-DA=1", "-I", "x", "-MD", "-MQ",
                                                     "a b.o", "-MFa.d", "-oa.o", "-c", "a.c", "-Wp,-DB"});
    CHECK((compile.ordinary && !compile.links && !compile.sources.at(0).cplusplus));
    CHECK(compile.flags == Strings{"-DA=1", "-I", "x", "-Wp,-DB"});
    CHECK(compile.output == "a.o");
    CHECK(compile.dependencies.file == "a.d");
    CHECK(compile.dependencies.targets == "a\\ b.o");

    const CompilerCall link =
        read_compiler_call({"/usr/bin/g++", "a.c", "-static", "b.o", "-lm", "-Wl,-z,defs"});
    CHECK((link.links && link.sources.at(0).cplusplus));
    CHECK(link.link_words == Strings{"a.c", "b.o", "-lm", "-Wl,-z,defs"});
    for (const Strings& other : {Strings{"cc", "--version"},
                                 {"cc", "-E", "a.c"},
                                 {"cc", "-c", "a.s"},
                                 {"cc", "conftest.c"},
                                 {"c++", "-x", "c++-header", "-c", "a.hxx.cxx"}})
        CHECK(!read_compiler_call(other).ordinary);

    Strings flags{"-fconserve-stack", "-DA", "-fsanitize=bounds-strict"};
    CHECK(drop_unknown_flags(flags,
                             "clang: error: unknown argument: '-fconserve-stack'\n"
                             "clang: error: unsupported argument 'bounds-strict' to option '-fsanitize='\n"));
    CHECK(flags == Strings{"-DA"});
    CHECK(!drop_unknown_flags(flags, "a.c:1:1: error: unknown type name 'A'\n"));
}

TEST_CASE("a test passes by CTest's rules") {
    const auto result = [](const ProjectTest& test, int status, const char* output) {
        return result_of(test, status, [&] { return std::string(output); });
    };
    CHECK(result({}, 0, "FAILED") == TestResult::passed);
    CHECK(result({}, 3, "") == TestResult::failed);
    CHECK(result({.will_fail = true}, 3, "") == TestResult::passed);
    CHECK(result({.pass_patterns = {"^a.b\\.{$"}}, 1, "a\nb.{") == TestResult::passed);
    CHECK(result({.pass_patterns = {"^b"}}, 0, "a\nb") == TestResult::failed);
    CHECK(result({.fail_patterns = {"x", "failed: [1-9]"}}, 0, "failed: 2") == TestResult::failed);
    CHECK(result({.skip_status = 77}, 77, "") == TestResult::skipped);
}

TEST_CASE("CTest's list gives commands, variables and what must run before") {
    const TestList list = read_ctest_list(R"({"tests": [
        {"name": "off", "command": ["x"], "properties": [{"name": "DISABLED", "value": true}]},
        {"name": "unbuilt"},
        {"name": "a", "command": ["x"]},
        {"name": "b", "command": ["x"], "properties": [{"name": "DEPENDS", "value": ["a"]}]},
        {"name": "c", "command": ["y", "1"], "properties": [{"name": "DEPENDS", "value": ["b", "off"]},
            {"name": "ENVIRONMENT", "value": ["P=1"]}, {"name": "WORKING_DIRECTORY", "value": "/w"},
            {"name": "ENVIRONMENT_MODIFICATION", "value": ["P=path_list_prepend:0", "Q=unset:"]}]}]})");
    CHECK(list.unbuilt == Strings{"unbuilt"});
    REQUIRE(list.tests.size() == 3);
    CHECK(list.tests[2].before == std::vector<std::size_t>{0, 1});
    CHECK(list.tests[2].command.variables == Strings{"P=1", "P=0:1", "Q"});
    CHECK(list.tests[2].command.folder == "/w");
}

TEST_CASE("the frameworks' lists of cases are read") {
    CHECK(listed_cases(Framework::google_test,
                       "Running main() from a.cc\nA.\n  b\n  DISABLED_c\nI/T/0.  # TypeParam = int\n"
                       "  d/1  # GetParam() = 2\n") == Strings{"A.b", "I/T/0.d/1"});
    CHECK(listed_cases(Framework::doctest,
                       "[doctest] listing all test case names\n=========\na, b\nc\nc\n=========\n"
                       "[doctest] unskipped") == Strings{"a, b", "c"});
    CHECK(listed_cases(Framework::catch2_v2, "a\n\"#1\"\n") == Strings{"a", "#1"});
    CHECK(choosing_arguments(Framework::doctest, {"a, b", "c"}).back() == "--dt-test-case=a\\, b,c");
    CHECK(chooses_cases(Framework::doctest, {"--test-case=a"}));
    CHECK(!chooses_cases(Framework::doctest, {"--source-file=a"}));
}

TEST_CASE("changed lines are those since the shared commit, through a rename") {
    const Files files({{"a.c", "1\n2\n3\n4\n5\n6\n7\n8\n9\n"}});
    REQUIRE(run_program({.words = {"sh", "-c",
                                   "git init -q . && git add . && git -c user.name=a -c user.email=a@b "
                                   "commit -qm a && git mv a.c b.c"},
                         .folder = files.path()})
                .status == 0);
    const ChangedLines since(files.path(), "HEAD");
    const auto numbers = [&](const char* name, const char* text) {
        std::string found;
        const std::vector<bool> changed = since.of(files / name, text);
        for (std::size_t line = 1; line <= split_lines(text).size(); ++line)
            found += changed[line] ? std::to_string(line) : "";
        return found;
    };
    CHECK(numbers("b.c", "1\r\nx\r\n3\r\n4\r\n5\r\n7\r\n8\r\n9\r\n") == "256");
    CHECK(numbers("new.c", "1\n2\n") == "12");
    CHECK_THROWS(ChangedLines(files.path(), "no-such-branch"));
}

TEST_CASE("a compilation database gives forced includes and macros, and no other processor") {
    const Files files({{"a.c", ""},
                       {"pch.h", ""},
                       {"compile_commands.json", R"([{"directory": ".", "file": "a.c", "command":
        "arm-none-eabi-gcc -march=armv7-m -Xclang -include-pch -Xclang x.pch -Xclang -include -Xclang pch.h -Wp,-DA=1,-MD,a.d -c a.c"}])"}});
    std::vector<SourceFile> sources{{files / "a.c"}};
    read_compile_commands(files.path(), sources);
    CHECK(sources[0].flags == Strings{"-include", files / "pch.h", "-DA=1"});
}
