#include "lab/grades_folder.hpp"
#include "lab/lab_testing.hpp"

using namespace pest;
using namespace pest::testing;

namespace {

std::string scores_in(const Gradebook& book) {
    std::string text;
    for (const GradebookRow& row : gradebook_rows(fare_lab(), book))
        text += row.student + '=' + (row.grade != nullptr ? points_text(*row.grade->score) : "none") + ' ';
    return text;
}

Gradebook stored_book(std::vector<Grade> grades) {
    for (Grade& grade : grades)
        grade.is_new = false;
    return {grades};
}

} // namespace

TEST_CASE("a new grade replaces its own student's and no other") {
    Gradebook book = stored_book(
        {grade_for("ann_1_9_a.csv", 1), grade_for("bob_2_9_a.csv", 2), grade_for("solution", 20)});
    CHECK(add_grades(book, {grade_for("ann_3_9_a.csv", 3)}).empty());
    CHECK(scores_in(book) == "ann (1)=1 ann (3)=3 bob=2 ");

    book = stored_book(book.grades);
    CHECK(add_grades(book, {grade_for("ann", 4), grade_for("bob", 5)}) ==
          std::vector<std::string>{"bob had 2 and now has 5"});
    CHECK(scores_in(book) == "ann=4 ann (1)=1 ann (3)=3 bob=5 ");
    CHECK(book.grades.back().owner.id == "2");

    book = stored_book(book.grades);
    add_grades(book, {grade_for("robert_LATE_2_10_a.csv", 6)});
    CHECK(scores_in(book) == "ann=4 ann (1)=1 ann (3)=3 robert=6 ");
}

TEST_CASE("a plain list of names shows who handed in nothing") {
    Gradebook book{
        .roster = roster_from(
            "Class of 2031;\nName;Email\nJane Doe;jd7@example.org\nPat Poe;pp@example.org\nAl Li;\n")};
    add_grades(book, {grade_for("JD7", 1), grade_for("poepat_5_6_a.csv", 2), grade_for("zed", 3)});
    CHECK(scores_in(book) == "JD7=1 poepat=2 zed=3 Al Li=none ");
    CHECK(contains(gradebook_rows(fare_lab(), book)[2].problem, "cannot be matched"));
    const auto found = find_in_roster(roster_from("name,id\nAnn,11\n"), {{"11"}, {"1_1"}});
    CHECK(found[0].students.size() == 1);
    CHECK(found[1].students.empty());
    CHECK_THROWS_WITH(roster_from("a,b\n1,2\n"), doctest::Contains("is not a roster"));
}

TEST_CASE("a mark from before a change to the lab is flagged") {
    Lab lab = fare_lab();
    const LabSubjects subjects = lab_subjects(lab, 1);
    const Gradebook book{
        grade_submissions(lab, subjects, {{.owner = {"ann"}, .sheet = {.problem = "empty"}}}, 1)};
    CHECK_FALSE(gradebook_rows(lab, book)[0].outdated);
    lab.faults[0].weight = 9;
    CHECK(contains(gradebook_rows(lab, book)[0].problem, "grade it again"));
}

TEST_CASE("grades that version 1.0 wrote are kept whole when a student is added") {
    const Files files;
    const fs::path sample = source_folder() / "harness/lab/cases/grades-format-1";
    fs::copy(sample, files / "grades", fs::copy_options::recursive);
    for (const char* late : {"late", "later"}) {
        GradesFolder folder(files / "grades");
        Gradebook book = folder.read();
        add_grades(book, {grade_for(late, 1)});
        folder.write(fare_lab(), book, gradebook_rows(fare_lab(), book));
    }
    const Gradebook book = GradesFolder(files / "grades").read();
    CHECK(scores_in(book) == "=1+1=20 doejane (11)=5 doejane (12)=20 empty=0 late=1 later=1 ");
    CHECK(book.grades.at(1).found == std::vector<std::string>{"F02"});
    for (const fs::directory_entry& feedback : fs::directory_iterator(sample / "feedback"))
        CHECK(read_file(files.path() / "grades/feedback" / feedback.path().filename()) ==
              read_file(feedback));
}
