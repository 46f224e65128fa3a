#include "base/text.hpp"
#include "corpus/version.hpp"
#include "suites/c_literal.hpp"
#include "suites/suite.hpp"
#include "suites/test_comp.hpp"
#include "testing/testing.hpp"

using namespace pest;
using doctest::Contains;
using testing::Files;

namespace {

std::string tests_between_bars(const fs::path& suite, const std::vector<Parameter>& parameters = {}) {
    Tests tests;
    SuiteReader(suite, false, parameters).read(tests, 100);
    std::string text;
    for (std::size_t test = 0; test < tests.size(); ++test)
        text.append(tests[test]) += '|';
    return text;
}

} // namespace

TEST_CASE("AFL++'s findings come in the order of discovery, without its own files") {
    const Files files({{"out/main/queue/id:000000,time:0,execs:0,orig:id:000009,time:999", "a"},
                       {"out/main/queue/id:000001,src:000000,time:9,execs:40,op:havoc,rep:2,+cov", "c"},
                       {"out/main/queue/id:000002,sync:other,src:000001", "a copy of e"},
                       {"out/main/queue/id:000003,src:000001,time:100,execs:900,op:havoc,rep:4", "f"},
                       {"out/main/queue/.state/auto_extras/auto_000000", "no"},
                       {"out/main/crashes/README.txt", "no"},
                       {"out/main/crashes/id:000000,sig:06,src:000000,time:9,execs:35,op:havoc,rep:8", "b"},
                       {"out/main/hangs/id:000000,src:000001,time:20,execs:70,op:havoc,rep:2", "d"},
                       {"out/main/fuzzer_stats", "no"},
                       {"out/other/queue/id_000001,src_000000,time_50,execs_7,op_havoc", "e"},
                       {"none/crashes/README.txt", "no"}});
    CHECK(tests_between_bars(files / "out") == "a|b|c|d|e|f|");
    CHECK(tests_between_bars(files / "out/main") == "a|b|c|a copy of e|d|f|");
    CHECK(tests_between_bars(files / "out/main/crashes/") == "b|");
    CHECK(tests_between_bars(files / "none/crashes") == "");
}

TEST_CASE("a C literal has the value that C gives it") {
    for (const auto& [literal, value] : std::map<std::string, std::string>{{" 42 ", "42"},
                                                                           {"-0x1F", "-31"},
                                                                           {"017", "15"},
                                                                           {"0", "0"},
                                                                           {"4294967295U", "4294967295"},
                                                                           {"-7LL", "-7"},
                                                                           {"0xFFul", "255"},
                                                                           {"'a'", "97"},
                                                                           {"'\\n'", "10"},
                                                                           {"'\\0'", "0"},
                                                                           {"'\\xff'", "-1"},
                                                                           {"' '", "32"},
                                                                           {"TRUE", "1"},
                                                                           {"0.1f", "0.10000000149011612"},
                                                                           {"1e3", "1000"},
                                                                           {"-0x1.8p1", "-3"},
                                                                           {"-INFINITY", "-inf"},
                                                                           {"nan", "nan"},
                                                                           {"-0.0", "-0"}})
        CHECK(c_literal_value(literal) == value);
    CHECK(c_literal_value("0xFFFFFFFF", "int") == "-1");
    CHECK(c_literal_value("-1", "unsigned long") == "18446744073709551615");
    CHECK(c_literal_value("'\\xff'", "unsigned char") == "255");
    CHECK(c_literal_value("-5", "long double") == "-5");
    for (const char* wrong : {"", "08", "1 2", "--1", "\"a\"", "'ab'", "1f", "u", "0x"})
        CHECK_FALSE(c_literal_value(wrong));
    CHECK(c_literal_of("010") == "10");
}

TEST_CASE("a Test-Comp suite is read from a folder or a zip, and written back") {
    const std::string head = "<?xml version=\"1.0\"?>\n<!DOCTYPE testcase PUBLIC \"+//IDN sosy-lab.org//DTD "
                             "test-format testcase 1.1//EN\" \"testcase.dtd\">\n";
    const Files files(
        {{"s/test-suite/metadata.xml", "<test-metadata/>"},
         {"s/test-suite/t10.xml",
          head + "<testcase><!-- <input>9</input> --><input>\n 5 </input></testcase>"},
         {"s/test-suite/t2.xml", head + "<testcase><input variable='b'>&apos;&lt;'</input><input "
                                        "variable='a'><![CDATA[1]]></input></testcase>"},
         {"s/test-suite/t3.xml",
          head +
              "<testcase coversError='true'><input>1</input><input>2</input><input>3</input></testcase>"}});
    CHECK(tests_between_bars(files / "s", {{"a"}, {"b"}}) == "1 60|1 2|5|");
    write_file(files / "again.zip", zip_of(test_comp_files(read_suite(files / "s/test-suite", false),
                                                           {"a&b.c", "int a;"}, "oracle")));
    CHECK(tests_between_bars(files / "again.zip") == "60 1|1 2 3|5|");

    write_file(files / "s/test-suite/t4.xml", head + "<testcase>\n<input>x</input></testcase>");
    CHECK_THROWS_WITH(read_suite(files / "s", false), Contains("t4.xml:4: \"x\" is not a number"));
    write_file(files / "s/test-suite/t4.xml", head + "<testcase><input>1</input>");
    CHECK_THROWS_WITH(read_suite(files / "s", false), Contains("t4.xml:3: not valid XML"));
    write_file(files / "cut.zip", read_file(files / "again.zip").substr(0, 300));
    CHECK_THROWS_WITH(read_suite(files / "cut.zip", false), Contains("cut.zip: cannot read the archive"));
}

TEST_CASE("a fingerprint ignores comments and layout, but not what they can change") {
    const auto same = [](const std::string& left, const std::string& right) {
        return fingerprint({{{"a.c", left}}}) == fingerprint({{{"b.c", right}}});
    };
    CHECK(same("int oracle(int a){return a+1;}", "int bug(int a) { /* c */\r\n\treturn a + 1;\r\n}\r\n"));
    CHECK_FALSE(same("x = a++ + b;", "x = a + ++b;"));
    CHECK_FALSE(same("#define F(a) 1\n", "#define F (a) 1\n"));
    CHECK_FALSE(same("puts(\"a b\");", "puts(\"a  b\");"));
}

TEST_CASE("an archive's entry that says it is past the limit is refused unread") {
    std::string zip = zip_of({{"a.xml", "short"}});
    for (const std::size_t size_field : {zip.find("PK\3\4") + 22, zip.find("PK\1\2") + 24})
        zip.replace(size_field, 4, std::string("\1\0\0\x40", 4)); // 2^30 + 1 bytes
    const Files files({{"a.zip", zip}});
    CHECK_THROWS_WITH(read_archive(files / "a.zip"), Contains("a.xml is too large"));
}
