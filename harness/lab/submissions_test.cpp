#include "lab/submissions.hpp"
#include "testing/testing.hpp"

using namespace pest;
using namespace pest::testing;

namespace {

const std::string one_test = "input,expected\nx,1\n";
const std::string two_tests = "input,expected\ny,2\nz,3\n";

std::vector<Submission> handed_in(const std::map<std::string, std::string>& names,
                                  const std::string& below = "") {
    const Files files(names);
    const Signature signature{
        Signature::Form::string, {{"text", {ValueType::Kind::string}}}, {ValueType::Kind::string}};
    return read_submissions(files / below, {{.cap = 9, .signature = signature}, LabExample{"x", "1"}}, 1);
}

} // namespace

TEST_CASE("files that share a course's prefix are different students") {
    CHECK(handed_in({{"hw_1_1001_a.csv", two_tests}, {"hw_1_1002_b.csv", two_tests}}).size() == 2);
    CHECK(handed_in({{"cs101_1_1001_a.csv", two_tests}, {"cs101_1_1002_b.csv", two_tests}}).size() == 2);
    CHECK(
        handed_in(
            {{"cs_2031_1_a.csv", two_tests}, {"cs_2031_2_b.csv", two_tests}, {"cs_2031_3_c.csv", two_tests}})
            .size() == 3);
}

TEST_CASE("of two files handed in together, the higher number is no later attempt") {
    const std::string scratch = "input,expected\nq,0\n";
    auto read = handed_in({{"ann_123_456_tests-1.csv", two_tests}, {"ann_123_457_scratch.csv", scratch}});
    REQUIRE(read.size() == 1);
    CHECK(read[0].sheet.rows == 2);
    CHECK(contains(read[0].remark, "scratch.csv hold tests, and only the first was graded"));

    read = handed_in({{"ann_123_456_a.csv", two_tests}, {"ann_123_457_b.csv", scratch}});
    CHECK(contains(read.at(0).sheet.problem, "hand in one file"));
}

TEST_CASE("the untouched template gives way to the student's own file") {
    const auto read =
        handed_in({{"ann/tests.csv", one_test}, {"ann/work.csv", two_tests}, {"bob/tests.csv", one_test}});
    REQUIRE(read.size() == 2);
    CHECK(read[0].sheet.file == "work.csv");
    CHECK(read[0].remark.empty());
    CHECK(contains(read[1].remark, "only the template's example"));
}

TEST_CASE("one student's part of a download keeps its owner") {
    const std::string folder = "Jane Doe_77_assignsubmission_file";
    CHECK(handed_in({{folder + "/a.csv", two_tests}, {folder + "/notes.pdf", ""}}, folder).at(0).owner.id ==
          "77");
    const std::string zip = "ann_LATE_12_34_work.zip";
    CHECK(handed_in({{zip, zip_of({{"tests.csv", two_tests}})}}, zip).at(0).owner.late);
}

TEST_CASE("a student may hand in a spreadsheet, or pairs of inputs and answers") {
    const auto read =
        handed_in({{"ann.ods", read_file(source_folder() / "harness/suites/cases/libreoffice.ods")},
                   {"bob.zip", zip_of({{"1.in", "a"}, {"1.out", "b"}, {"2.out", "c"}})},
                   {"cyd/input1.txt", "d"},
                   {"cyd/output1.txt", "e"}});
    REQUIRE(read.size() == 3);
    CHECK(read[0].sheet.tests[2] == "car 1\ntick 4");
    CHECK(*read[1].sheet.tests.expected(0) == "b");
    CHECK(contains(read[1].sheet.malformed.at(0).cause, "2.out: this answer has no input"));
    CHECK(read[2].sheet.tests[0] == "d");
}
