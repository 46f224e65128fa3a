#include "lab/form.hpp"
#include "testing/testing.hpp"

using namespace pest;
using namespace pest::testing;

namespace {

const ValueType yes_or_no{ValueType::Kind::signed_integer, 32, "Reply", {{"yes", 0}, {"no", 1}}};
const TestForm text_form{9, {Signature::Form::string, {{"text", {ValueType::Kind::string}}}, yes_or_no}};
const TestForm number_form{
    9, {Signature::Form::fields, {{"n", {ValueType::Kind::signed_integer, 32, "int"}}}, yes_or_no}};

std::string problem_in(const NamedFile& file, const TestForm& form) {
    const Sheet sheet = read_sheet(file, form);
    const std::vector<RowProblem> rows = form_problems(sheet, form);
    std::string problem = sheet_problem(sheet, rows);
    CHECK((problem.empty() || !problem_lines(sheet, rows, form.cap).empty())); // so lab check fails too
    return problem;
}

} // namespace

TEST_CASE("one cause for which nearly all rows fail is the sheet's problem") {
    CHECK(
        problem_in({"t.csv", "n,expected\n1,yes\n4-Mar,no\n5-Mar,no\n6-Mar,no\n"}, number_form) ==
        "t.csv: 3 of 4 rows fail as row 3 does: \"4-Mar\" does not fit int n; the input holds 4-Mar, which a "
        "spreadsheet may have turned into a date");
    CHECK(contains(problem_in({"t.csv", "n,expected\n1,ja\n2,nein\n3,nein\n4,no\n"}, number_form),
                   "3 of 4 rows fail as row 2 does: \"ja\" is not a possible answer"));
    CHECK(problem_in({"t.csv", "n,expected\n1,yes\nx,no\n3,maybe\n4,\n"}, number_form).empty());
    CHECK(contains(problem_in({"t.csv", "input,expected\n\"1,yes\"\n"}, text_form), "whole row in one cell"));
}

TEST_CASE("typography is a problem only in nearly all of a table's texts") {
    const std::string quoted = "input,expected\n\u201c1\u201d,yes\n\u201c2\u201d,no\n";
    CHECK(contains(problem_in({"t.csv", quoted}, text_form),
                   "2 of 2 inputs hold typography, such as a curly quote (U+201C) in row 2"));
    CHECK(problem_in({"t.csv", quoted + "3,no\n"}, text_form).empty());
    CHECK(problem_in({"t.csv", quoted}, number_form).empty());
    const std::string line = "{\"input\": \"\u201c\", \"expected\": \"no\"}\n";
    CHECK(problem_in({"t.jsonl", line + line}, text_form).empty());
}
