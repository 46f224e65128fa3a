// Files as people and their programs save them.
#include "base/text.hpp"
#include "suites/archive.hpp"
#include "suites/suite_testing.hpp"
#include "suites/table_file.hpp"
#include "suites/test_comp.hpp"
#include "suites/typography.hpp"

#include <pest/program_test.hpp>
#include <rapidcheck.h>

using namespace pest;
using doctest::Contains;
using testing::Files;
using testing::rows_read;
using testing::suite_read;

namespace {

const std::vector<Parameter> two_numbers{{"age"}, {"member"}};

std::string rows_of(const std::string& name, const std::string& bytes) {
    return join(rows_read(SuiteReader::of_file({name, bytes}, false, {})), "|");
}

std::string utf16_of(std::u16string_view text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : u'\ufeff' + std::u16string(text))
        for (const unsigned shift : {big_endian ? 8U : 0U, big_endian ? 0U : 8U})
            bytes += static_cast<char>(unit >> shift);
    return bytes;
}

std::string ods_of(const std::string& tables) {
    return zip_of({{"content.xml", "<office:document-content><office:body><office:spreadsheet>" + tables +
                                       "</office:spreadsheet></office:body></office:document-content>"}});
}

std::string ods_row(const std::string& paragraph, const std::string& attributes = "") {
    return "<table:table-row " + attributes + "><table:table-cell><text:p>" + paragraph +
           "</text:p></table:table-cell></table:table-row>";
}

std::string ods_table(const std::string& name, const std::string& rows) {
    return "<table:table table:name='" + name + "'>" + rows + "</table:table>";
}

} // namespace

TEST_CASE("the usual headers give the test and its answer, and nothing else") {
    for (const std::string saved : {
             "input,output\n3 4 5,scalene\n",
             "Test ID,Input values,Expected\nT1,3 4 5,scalene\n",
             "ID,Test case,Expected output\n1,3 4 5,scalene\n",
             "No,Triangle,Expected\n1,3 4 5,scalene\n",
             "test,expected,comment\n3 4 5,scalene,boundary\n",
             "a,b,c,expected,why\n3,4,5,scalene,basic\n",
             "Case,Side A,Side B,Side C,Expected,Actual result,Pass/Fail\nT1,3,4,5,scalene,x,Fail\n",
             "#,input1,input2,input3,Result\n1,3,4,5,scalene\n2,,,,\n",
             "Inputs,,,Output\na,b,c,expected\n3,4,5,scalene\n",
             "Test results, March\nInput (sides),Correct answer,Type\n3 4 5,scalene,normal\n",
             ",input,expected,output\n0,3 4 5,scalene,isosceles\n",
             "input,expected\n\"3 4 5\", \"scalene\"\n",
             "\"input\" , \"expected\"\n\"3 4 5\" ,\"scalene\" \n",
             "\u201cinput\u201d,Expected\u00a0output\n3 4 5,scalene\n",
         }) {
        CAPTURE(saved);
        CHECK(suite_read("s.csv", saved) == "3 4 5=scalene|");
    }
    CHECK(suite_read("s.csv", "x8,x9,x10\n3,4,5\n") == "3 4 5|");
    CHECK(suite_read("s.csv", "id,sides\n1,3 4 5\n") == "3 4 5|");
    CHECK(suite_read("s.csv", "number,expected\n7,odd\n") == "7=odd|");
    CHECK(suite_read("s.csv", "source,output\nx,expected a number\ninput,1\n") ==
          "x=expected a number|input=1|");
    CHECK(suite_read("s.tsv", "input\n1,2\n") == "1,2|");
    CHECK(suite_read("s.csv", "Name,Years,Card,Expected\nT1,16,0,adult\n", two_numbers) == "16 0=adult|");
    CHECK(suite_read("s.csv", "id,output\n1,2\n", {{"output"}, {"id"}}) == "2 1|");
}

TEST_CASE("an integer's column may spell it as a floating number, unless digits may be lost") {
    const std::vector<Parameter> parameters{{"n", {ValueType::Kind::signed_integer, 64}},
                                            {"x", {ValueType::Kind::floating, 64}}};
    CHECK(suite_read("s.csv", "x,n\n3.0,-3.0\n1e5,1e+05\n1,1.000\n1,1.23457E+11\n1,2.5e0\n", parameters) ==
          "-3 3.0|100000 1e5|1.000 1|1.23457E+11 1|2.5e0 1|");
}

TEST_CASE("columns that may not belong together are named, and never joined") {
    for (const std::string header :
         {"serial number,sides,expected", "Test case,Triangle,Expected", "n,a,b,c", "Eingabe,Erwartet,Grund",
          "input,output,result", "inputs,stdin,expected"}) {
        CAPTURE(header);
        CHECK_THROWS_WITH(suite_read("s.csv", header + "\n1,2,3\n"),
                          Contains("s.csv:1: cannot tell which of the columns"));
    }
    CHECK_THROWS_WITH(suite_read("s.csv", "member,years\n1,2\n", two_numbers),
                      Contains("or several age, member"));
    CHECK_THROWS_WITH(suite_read("s.csv", "input,,\n3,4,5\n"),
                      Contains("s.csv:2: column 2 has a value but no name"));
    CHECK_THROWS_WITH(suite_read("s.csv", "\"input,expected\"\n\"1,2\"\n"),
                      Contains("the whole row is in one cell"));
}

TEST_CASE("rows are numbered as a spreadsheet shows them, and a bad one costs no other") {
    CHECK(rows_of("s.csv", "sep=,\ninput,expected\n\"a\nb\",\"c\nd\"\n\ne,f\n") == "2: a\nb=c\nd|4: e=f");
    CHECK(rows_of("s.csv", "input,expected\n\"1,a\n2,b\n#NAME?,c\n") ==
          "2! a quote is not closed|3: 2=b|4! the spreadsheet turned cell A4 into the error #NAME?");
    CHECK(rows_of("s.csv", "input,expected\n\"1,a\n2,b\n\"3\n4\",c\n5,d\n") ==
          "2! a quote is not closed, or one within the field is not doubled|3: 2=b|4: 3\n4=c|5: 5=d");

    constexpr std::size_t rows = 100'000; // more than is fetched at once
    std::string large = "input,expected\n\"open,a\n";
    for (std::size_t row = 0; row < rows; ++row)
        large += "1 2,b\n";
    const Files files({{"s.csv", large}});
    const std::vector<std::string> read = rows_read({files / "s.csv", false});
    CHECK(read.size() == rows + 1);
    CHECK(read.back() == "100002: 1 2=b");
}

TEST_CASE("a stray quote before any row of a table leaves the other rows as they were") {
    CHECK(rc::check([](const std::vector<std::pair<std::uint8_t, bool>>& numbers) {
        RC_PRE(!numbers.empty());
        const auto broken = *rc::gen::inRange<std::size_t>(0, numbers.size());
        std::string table = "input,expected\n";
        for (std::size_t at = 0; at < numbers.size(); ++at) {
            const auto [number, in_two_lines] = numbers[at];
            table += at == broken   ? "\"x,y\n"
                     : in_two_lines ? fmt::format("\"{0}\n{0}\",y\n", number)
                                    : fmt::format("{},y\n", number);
        }
        const std::vector<std::string> rows = rows_read(SuiteReader::of_file({"s.csv", table}, false, {}));
        RC_ASSERT(rows.size() == numbers.size());
        for (std::size_t at = 0; at < rows.size(); ++at)
            RC_ASSERT(rows[at].starts_with(at == broken ? fmt::format("{}!", at + 2)
                                                        : fmt::format("{}: {}", at + 2, numbers[at].first)));
    }));
}

TEST_CASE("UTF-16 is read in either byte order, and Excel's Unicode Text as a table") {
    for (const bool big_endian : {false, true}) {
        CHECK(suite_read("s.csv", utf16_of(u"input,expected\r\né\U0001F600,1\r\n", big_endian)) ==
              "é\U0001F600=1|");
        CHECK(suite_read("s.txt", utf16_of(u"input\texpected\r\n1, 2\t3\r\n", big_endian)) == "1, 2=3|");
        CHECK(suite_read("s.txt", utf16_of(u"input\r\nin,out\r\n", big_endian)) == "input|in,out|");
        CHECK(suite_read("s.jsonl", utf16_of(u"\"1 2\"\r\n", big_endian)) == "1 2|");
    }
    const Files files({{"roster.csv", utf16_of(u"Name;ID\r\n\"Roe; Zoë\";7\r\n", false)}});
    CHECK(read_table(files / "roster.csv") ==
          std::vector<std::vector<std::string>>{{"Name", "ID"}, {"Roe; Zoë", "7"}});
}

TEST_CASE("typography is undone among numbers, and kept and named in text") {
    const std::string table = "input\n1 2\n\u201c16\u00a0\u22121\u201d\n4-Mar\n";
    CHECK(suite_read("s.csv", table, two_numbers) == "1 2|16 -1|4-Mar|");
    const Files files({{"s.csv", table}, {"dates.txt", "2024-01-15 8/4/2 1E+05\n"}});
    const Tests tests = read_suite(files / "s.csv", false);
    CHECK(tests[1] == "\u201c16\u00a0\u22121\u201d");
    CHECK(remark_on_inputs(tests) == "the input of row 3 holds a no-break space (U+00A0), and is taken as it "
                                     "stands (and 1 more row like it)");
    CHECK(with_retyped_text("wrong", tests, 0) == "wrong");
    CHECK(with_retyped_text("wrong", tests, 2) ==
          "wrong; the input holds 4-Mar, which a spreadsheet may have turned into a date");
    CHECK(remark_on_inputs(read_suite(files / "dates.txt", false)).empty());
}

// The same thirteen rows, as two programs saved them.
TEST_CASE("a spreadsheet gives what was typed, and names each cell that it changed") {
    for (const std::string name : {"libreoffice.ods", "libreoffice.xlsx", "xlsxwriter.xlsx"}) {
        CAPTURE(name);
        const std::vector<std::string> rows =
            rows_read({testing::source_folder() / "harness/suites/cases" / name, false});
        REQUIRE(rows.size() == 12);
        CHECK(rows[0] == "2: 3  4   5=scalene");
        CHECK(rows[1] == "3:  1 1 1=equilateral");
        CHECK(rows[2] == "4: car 1\ntick 4=a\nb");
        CHECK(rows[3].ends_with("=true"));
        CHECK(rows[6] == "8! the spreadsheet turned cell A8 into the date 2005-03-04");
        CHECK(rows[8] == "10: 7=0.1");
        CHECK(rows[10].starts_with("12! the spreadsheet turned cell A12 into the 15-digit number 1.2345"));
        if (name.starts_with("libreoffice")) {
            CHECK(rows[7] == "9! the spreadsheet turned cell A9 into the error #NAME?");
            CHECK(rows[9] == "11: 3=ab");
        } else {
            CHECK(rows[3] == "5: a\tb=true");
            CHECK(rows[11] == "13: _x000D_ é 等=u");
        }
    }
}

TEST_CASE("a workbook's tests are on one sheet, and its size is limited") {
    const std::string tests = ods_row("input") + ods_row("a<text:tab/>b", "table:number-rows-repeated='2'");
    CHECK(rows_of("s.ods", ods_of(ods_table("Notes", ods_row("by Ann")) + ods_table("T", tests))) ==
          "2: a\tb=|3: a\tb=");
    CHECK_THROWS_WITH(rows_of("s.ods", ods_of(ods_table("A", tests) + ods_table("B", tests))),
                      Contains("the sheets \"A\" and \"B\" both hold tests"));
    CHECK_THROWS_WITH(rows_of("s.ods", ods_of(ods_table("A", ods_row("<text:s text:c='4000000000'/>")))),
                      Contains("it takes more than 256 MiB"));
    const std::string far_right = "<table:table-row><table:table-cell table:number-columns-repeated='16000'/>"
                                  "<table:table-cell><text:p>x</text:p></table:table-cell></table:table-row>";
    CHECK_THROWS_WITH(
        rows_of("s.ods",
                ods_of(ods_table("A", far_right + ods_row("1", "table:number-rows-repeated='9000'")))),
        Contains("spans more than 50 million cells"));
    CHECK_THROWS_WITH(rows_of("s.xlsx", "input,expected\n"), Contains("is not what its name says"));
}

TEST_CASE("a folder of inputs and answers gives a test for each input") {
    const Files files({{"a/10.in", "ten\n"},
                       {"a/10.out", "10\n"},
                       {"a/2.in", "two\n"},
                       {"a/2.ans", ""},
                       {"a/2.desc", "small"},
                       {"a/zoom_in.in", "z"},
                       {"a/zoom_in.out", "Z"},
                       {"b/input01.txt", "1"},
                       {"b/output01.txt", "2"},
                       {"b/input02.txt", "3"},
                       {"seeds/in_1", "4"},
                       {"seeds/out_2", "5"}});
    CHECK(join(rows_read({files / "a", false}), "|") == "0: two\n=|0: ten\n=10\n|0: z=Z");
    CHECK(*read_suite(files / "a", false).expected(0) == "");
    CHECK(join(rows_read({files / "b", false}), "|") == "0: 1=2|0: 3=");
    CHECK(unpack(read_suite(files / "b", true)[0]).input == "1");
    CHECK(read_suite(files / "seeds", false).size() == 2);
    write_file(files / "a/3.out", "3");
    CHECK_THROWS_WITH(read_suite(files / "a", false), Contains("3.out: this answer has no input"));
}

TEST_CASE("a Test-Comp value takes its parameter's type, as sscanf gives it to the validator") {
    using enum ValueType::Kind;
    const auto converted = [](const std::string& literal, ValueType::Kind kind, int bits) {
        return test_comp_test("<testcase><input>" + literal + "</input></testcase>", "t.xml",
                              {{"a", {kind, bits}}});
    };
    CHECK(converted("4294967295", signed_integer, 32) == "-1");
    CHECK(converted("0x80000000", signed_integer, 32) == "-2147483648");
    CHECK(converted("-1", unsigned_integer, 32) == "4294967295");
    CHECK(converted("200", signed_integer, 8) == "-56");
    CHECK(converted("'\\xff'", unsigned_integer, 8) == "255");
    CHECK(converted("18446744073709551615", signed_integer, 64) == "9223372036854775807");
    CHECK(converted("0xffffffffffffffff", signed_integer, 64) == "-1");
    CHECK(converted("2", boolean, 8) == "1");
    CHECK(converted("4294967296", boolean, 8) == "0");
    CHECK(converted("1e39", floating, 32) == "inf");
    CHECK(converted("1.5", signed_integer, 32) == "1.5");
}
