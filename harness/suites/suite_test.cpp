#include "base/text.hpp"
#include "corpus/program_files.hpp"
#include "suites/suite.hpp"
#include "suites/suite_testing.hpp"

#include <array>
#include <rapidcheck.h>
#include <unistd.h>

using namespace pest;
using doctest::Contains;
using testing::Files;
using testing::suite_read;

TEST_CASE("a text suite is its lines, byte for byte") {
    CHECK(suite_read("s.txt", "\xef\xbb\xbf"
                              "1 2\r\n\r\n 3\t\n\xff") == "1 2| 3\t|\xff|");
    CHECK(suite_read("universe", "").empty());
    const Files files({{"s", "a\n\nb\n"}, {"folder/2", "y\n"}, {"folder/1", ""}, {"folder/.DS_Store", "?"}});
    CHECK(read_suite(files / "s", false).row(1) == 3);
    const Tests tests = read_suite(files / "folder", false);
    CHECK((tests.size() == 2 && tests[0].empty() && tests[1] == "y\n"));
}

TEST_CASE("a table as people save it gives the clean table's tests") {
    for (const std::string saved : {
             "input,expected\n3 4 5,scalene\n1 1,error\n",
             "\xef\xbb\xbfInput,EXPECTED\r\n3 4 5,scalene\r\n1 1,error",
             "input;expected\r3 4 5;scalene\r1 1;error\r",
             "sep=;\nexpected; input\nscalene; \"3 4 5\"\n;\n\nerror; 1 1\n",
             "My \"tests\", March\n\ninput,expected,,\n3 4 5,scalene,,\n,,,\n1 1,error,,\n",
             "\"id\",\"input\",\"Expected result\",\"note\"\n1,3 4 5,scalene,\"a\nb\"\n2,1 1,error\n",
             "input\texpected\n3 4 5\tscalene\ninput\texpected\n1 1\terror\n",
         }) {
        CAPTURE(saved);
        CHECK(suite_read("s.CSV", saved) == "3 4 5=scalene|1 1=error|");
    }
    CHECK(suite_read("s.csv", "Sides\nx; y\n1; 2\n3; 4\n") == "1 2|3 4|");
    CHECK(suite_read("s.csv", "B,A,note\n1,2,checked\n", {{"a"}, {"b"}}) == "2 1|");
    CHECK(suite_read("s.csv", "input\r\n\"a\r\nb\"\r\n\"\"\r\n x \r\n1;2\r\n") == "a\nb|| x |1;2|");
    CHECK(suite_read("s.tsv", "input\texpected\nsay \"hi\", ok\t1\n\terror\n") == "say \"hi\", ok=1|=error|");
}

TEST_CASE("what is ambiguous or malformed is refused with its line and cause") {
    CHECK_THROWS_WITH(suite_read("s.csv", "a,b,c\n1,2,3\n\n1,2\n"),
                      Contains("s.csv:4: expected 3 values (a, b, c) but found 2"));
    CHECK_THROWS_WITH(suite_read("s.csv", "input\n3,4,5\n"), Contains("s.csv:2: expected 1 value"));
    CHECK_THROWS_WITH(suite_read("s.csv", "3 4 5,scalene\n1 1,error\n"),
                      Contains("s.csv:1: this looks like a test"));
    CHECK_THROWS_WITH(suite_read("s.csv", "word,n\ninput,3\n"), Contains("s.csv:1: cannot tell"));
    CHECK_THROWS_WITH(suite_read("s.csv", "a;b\n2,5;3\n"),
                      Contains("s.csv:2: \"2,5\" could be one number or two"));
    CHECK_THROWS_WITH(suite_read("s.csv", "input,expcted\n1,2\n"), Contains("did you mean \"expected\"?"));
    CHECK_THROWS_WITH(suite_read("s.csv", "input\n\"1\n2\n"), Contains("s.csv:2: a quote is not closed"));
    CHECK_THROWS_WITH(suite_read("s.jsonl", "\"1\"\n{\"inptu\": 1}\n"),
                      Contains("s.jsonl:2: unknown key \"inptu\""));
    CHECK_THROWS_WITH(suite_read("s.jsonl", "1 2\n"), Contains("s.jsonl:1: not valid JSON"));
    CHECK_THROWS_WITH(read_suite("/dev/zero", false),
                      Contains("/dev/zero:1: a test may hold at most 16 MiB"));
}

TEST_CASE("JSON lines give strings, bytes and expected answers") {
    CHECK(suite_read("s.jsonl",
                     "\"a\\n\"\n\n{\"base64\": \"/w==\", \"expected\": 3}\n{\"input\": \"\", \"id\": 1}") ==
          "a\n|\xff=3||");
}

TEST_CASE("a written suite reads back as it was") {
    CHECK(rc::check([](const std::vector<std::string>& inputs) {
        Tests tests;
        for (const std::string& input : inputs)
            tests.add(input);
        tests.add(" \",\r\n");
        const Files files;
        for (const char* name : {"s.csv", "s.tsv", "s.jsonl", "folder/"}) {
            write_suite(files / name, tests, false);
            const Tests read = read_suite(files / name, false);
            RC_ASSERT(read.size() == tests.size());
            for (std::size_t test = 0; test < tests.size(); ++test)
                RC_ASSERT(std::string(read[test]) == std::string(tests[test]));
        }
    }));
}

TEST_CASE("a program's line is split as a shell would, and nothing is expanded") {
    CHECK(join(unpack(R"x(a\ b 'c\'"\"\d" '' $(id) * '<' ;)x").arguments, "|") ==
          R"x(a b|c\"\d||$(id)|*|<|;)x");
    CHECK(unpack("'open").problem == "a quote is not closed");
    CHECK_FALSE(unpack("x < file").problem.empty());
    CHECK(rc::check([](const std::vector<std::string>& arguments, const std::string& input) {
        const ProgramTest test = unpack(pack({arguments, input}));
        RC_ASSERT(test.arguments == arguments && test.input == input);
    }));
}

TEST_CASE("a program's tests take their files with them") {
    const Files files({{"plans/universe", "-n ../data/f <in\nplain 'one'\n< gone\n"},
                       {"plans/in", "typed"},
                       {"data/f", "stored"}});
    const Tests tests = read_suite(files / "plans/universe", true);
    const ProgramTest first = unpack(tests[0]);
    CHECK((first.input == "typed" && first.files.at(0).name == "../data/f" &&
           first.files[0].bytes == "stored"));
    CHECK(tests[1] == "plain 'one'");
    CHECK(unpack(tests[2]).problem == "there is no file gone for standard input");
    for (const char* name : {"copy.jsonl", "copy/"}) {
        write_suite(files / name, tests, true);
        CHECK(read_suite(files / name, true)[0] == tests[0]);
    }
    CHECK_THROWS_WITH(write_suite(files / "copy.txt", tests, true), Contains("write a .jsonl file"));
}

TEST_CASE("what was copied along with a table is never a test") {
    CHECK(suite_read("s.csv", "Here they are:\n```csv\ninput\n3 4 5\n```\n\n") == "3 4 5|");
    CHECK(suite_read("s.csv", "```\nline\n3 4 5\n```") == "3 4 5|");
    CHECK(suite_read("s.csv", "```csv\na,b,expected\n1,2,3\n```\n") == "1 2=3|");
    CHECK(suite_read("s.jsonl", "```json\n\"1 2\"\n```\n") == "1 2|");
    CHECK_THROWS_WITH(suite_read("s.csv", "```\ninput\n1\n```\nThat is all\n"),
                      Contains("s.csv:5: this is below"));
    for (const std::string units : {"-,-,", "cm,[s],", "(mm),,(kind)", "---,---,---", "int,double,bool"})
        CHECK_THROWS_WITH(suite_read("s.csv", "a,b,expected\n" + units + "\n1,2,3\n"),
                          Contains("s.csv:2: this looks like units"));
    CHECK_THROWS_WITH(suite_read("s.csv", "| input | expected |\n|---|---|\n| 1 | 2 |\n"),
                      Contains("s.csv:1: columns are separated by |"));
}

TEST_CASE("a test that only resembles a fence or units is kept") {
    CHECK(suite_read("s.csv", "input\n```\n-\na|b\n") == "```|-|a|b|");
    CHECK(suite_read("s.csv", "```\ninput\n\"```\"\n```\n") == "```|");
    CHECK(suite_read("s.csv", "a,b\nx,y\n1,2\n-,-\n") == "x y|1 2|- -|");
    CHECK(suite_read("s.csv", "a,b,expected\n-,-,error\n1,2,3\n") == "- -=error|1 2=3|");
}

TEST_CASE("a pipe gives its tests once, and is never taken for an empty suite") {
    std::array<int, 2> ends{};
    REQUIRE(pipe(ends.data()) == 0);
    const Descriptor reading(ends[0]);
    REQUIRE(write(Descriptor(ends[1]).get(), "1\n2\n", 4) == 4);
    const std::string path = "/dev/fd/" + std::to_string(reading.get());
    CHECK(read_suite(path, false).size() == 2);
    CHECK_THROWS_WITH(read_suite(path, false), Contains("a pipe can be read only once"));
}
