#include "lab/lab_testing.hpp"
#include "lab/uploads.hpp"

using namespace pest;
using namespace pest::testing;

namespace {

// By name, with the zips opened.
std::map<std::string, std::string> uploads_for(const std::string& roster, const std::vector<Grade>& grades) {
    Gradebook book{.roster = roster_from(roster)};
    add_grades(book, grades);
    const Files files;
    std::map<std::string, std::string> uploads;
    for (const NamedFile& file : upload_files(fare_lab(), book, gradebook_rows(fare_lab(), book))) {
        write_file(files / "upload", file.bytes);
        for (const NamedFile& entry :
             file.name.extension() == ".zip" ? read_archive(files / "upload") : std::vector{file})
            uploads[entry.name] = entry.bytes;
    }
    return uploads;
}

} // namespace

TEST_CASE("Canvas gets this assignment's column, for the students who have a mark") {
    const std::string roster =
        "\xEF\xBB\xBFStudent;ID;SIS User ID;SIS Login ID;Section;Quiz (7);Fares (8);Final Score (2031)\r\n"
        ";;;;;;Manual Posting;\r\n"
        "    Points Possible;;;;;5,00;20,00;(read only)\r\n"
        "Doe, Jane;11;u1;jd;A;4,00;;80\r\nPoe, Pat;12;u2;pp;A;;EX;\r\nRoe, Rick;13;u3;rr;A;;7,00;\r\n";
    auto uploads =
        uploads_for(roster, {grade_for("doejane_LATE_11_50_tests.csv", 12.5),
                             grade_for("poepat_12_51_a.zip", 5), grade_for("anon_aB3xZ_52_tests.csv", 1)});
    CHECK(uploads["canvas-marks.csv"] == "Student,ID,SIS User ID,SIS Login ID,Section,Fares (8)\nPoints "
                                         "Possible,,,,,20\n\"Doe, Jane\",11,u1,jd,A,12.5\n");
    CHECK(uploads["doejane_LATE_11_50_tests.csv"] == "\xEF\xBB\xBF\"Score: 12.5, <well> done\"\n");
    CHECK(uploads["poepat_12_51_feedback.txt"] == "Score: 5, <well> done\n");
    CHECK(uploads.contains("anon_aB3xZ_52_tests.csv"));
}

TEST_CASE("marks never go into another assignment, or one that is worth other points") {
    const auto with = [](const std::string& title, const std::string& points, const std::string& mark) {
        return uploads_for("Student,ID,SIS Login ID,Section," + title + "\nPoints Possible,,,," + points +
                               "\nAnn,1,a,A," + mark + '\n',
                           {grade_for("ann_1_2_a.csv", 5)})["canvas-marks.csv"];
    };
    CHECK(contains(with("Week 3 (7)", "20", ""), "Week 3 (7)\n"));
    CHECK(contains(with("Current Score", "(read only)", ""), "Section,Fares\n"));
    CHECK_THROWS_WITH(with("Week 3 (7)", "20", "18"), doctest::Contains("--assignment"));
    CHECK_THROWS_WITH(with("Fares (7)", "100", ""), doctest::Contains("worth 100 points there and 20"));
}

TEST_CASE("a Moodle group's mark goes to each member, and not to the participant with its number") {
    const std::string header =
        "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade),Feedback comments\n";
    const std::string roster = header +
                               "Participant 1,Ann,Submitted for grading - 2 hours late,R&D_1,,20.00,-,\n"
                               "Participant 2,Bob,Submitted for grading,R&D_1,,20.00,-,See me\n"
                               "Participant 9,Cyd,No submission,Blue,,20.00,-,\n";
    const std::string marks = header + "Participant 1,Ann,Submitted for grading - 2 hours "
                                       "late,R&D_1,12.5,20.00,-,\"Score: 12.5, &lt;well&gt; done\"\n"
                                       "Participant 2,Bob,Submitted for grading,R&D_1,12.5,20.00,-,See me\n";
    auto uploads = uploads_for(roster, {grade_for("Ramp;D 1_9_assignsubmission_file", 12.5),
                                        grade_for("Red_2_assignsubmission_file", 1)});
    CHECK(uploads["moodle-marks.csv"] == marks);
    CHECK(uploads.contains("Ramp;D 1_9_assignsubmission_file_/feedback.txt"));
    CHECK(uploads_for(roster, {grade_for("Ramp;D 1-Ann_1_assignsubmission_file_", 12.5),
                               grade_for("Ramp;D 1-Bob_2_assignsubmission_file_",
                                         12.5)})["moodle-marks.csv"] == marks);
    CHECK(roster_from(roster).students[0].late);
    CHECK_FALSE(roster_from(roster).students[1].late);
}

TEST_CASE("a Moodle worksheet in another language is filled in") {
    const std::string header = "ID,Name,Status,Bewertung,Bestwertung,Änderbar,Geändert\n";
    CHECK(uploads_for(
              header +
                  "Teilnehmer/in5,Ann,Abgegeben,,\"20,00\",Ja,-\nTeilnehmer/in6,Bob,Keine,,\"20,00\",Ja,-\n",
              {grade_for("Ann_5_assignsubmission_file", 12.5)})["moodle-marks.csv"] ==
          header + "Teilnehmer/in5,Ann,Abgegeben,\"12,5\",\"20,00\",Ja,-\n");
}
