#include "lab/serve/class_view.hpp"

#include "base/text.hpp"
#include "corpus/program_files.hpp"
#include "lab/class_page.hpp"
#include "lab/uploads.hpp"

#include <algorithm>

namespace pest {
namespace {

using nlohmann::json;

constexpr std::size_t most_wrong_answers = 20;
constexpr std::size_t longest_shown_test = 2000;

// The attempts that count, as pest grade would have them in its gradebook.
struct Standings {
    Gradebook book;
    std::vector<GradebookRow> rows; // of the grades in the book, and then of the students without one
    std::vector<json> students;     // by place in the roster
    std::map<std::pair<std::string, std::string>, std::set<std::size_t>>
        wrong; // who gave an input and answer

    explicit Standings(Course& course) {
        std::vector<std::size_t> graded;
        std::vector<GradebookRow> missing;
        for (const Student& student : course.students) {
            const std::vector<Attempt> attempts = course.store.attempts(student.key);
            students.push_back({{"name", student.name}, {"id", student.id}, {"attempts", attempts.size()}});
            if (const Attempt* attempt = course.counting(attempts)) {
                add_grade(course, student, *attempt);
                graded.push_back(student.place);
            } else {
                missing.push_back(
                    {.student = student.name, .id = student.id, .problem = "nothing was handed in"});
            }
        }
        // A link says whose the work is, so the roster comes in too late for any matching of names.
        rows = gradebook_rows(course.lab, book);
        for (std::size_t row = 0; row < graded.size(); ++row)
            rows[row].recipients = {graded[row]};
        std::ranges::move(missing, std::back_inserter(rows));
        book.roster = course.roster;
    }

    void add_grade(Course& course, const Student& student, const Attempt& attempt) {
        Submission submission = course.read(course.store.file(student.key, attempt.number));
        submission.owner = {
            .name = student.name, .id = student.id, .late = course.settings.is_late(attempt.time)};
        Grade& grade =
            book.grades.emplace_back(grade_of(course.lab, submission, attempt.mark.value_or(Mark())));
        students.back().update({{"time", attempt.time}, {"waiting", !attempt.mark}});
        if (attempt.mark)
            add_wrong_answers(submission.sheet.tests, *attempt.mark, student.place);
        else
            grade.problem = "is still being graded";
    }

    void add_wrong_answers(const Tests& tests, const Mark& mark, std::size_t student) {
        for (std::size_t test = 0; test < tests.size(); ++test) {
            const auto refused =
                std::ranges::lower_bound(mark.refused, tests.row(test), {}, &RowProblem::row);
            if (refused != mark.refused.end() && refused->row == tests.row(test) &&
                refused->cause.starts_with(wrong_answer_cause) && tests[test].size() <= longest_shown_test)
                wrong[{std::string(tests[test]), abridged(*tests.expected(test), longest_shown_test)}].insert(
                    student);
        }
    }
};

json common_wrong_answers(Course& course, const Standings& standings) {
    std::multimap<std::size_t, const std::pair<std::string, std::string>*, std::greater<>> by_students;
    for (const auto& [test, students] : standings.wrong)
        by_students.emplace(students.size(), &test);
    json answers = json::array();
    for (const auto& [students, test] : by_students) {
        if (answers.size() == most_wrong_answers)
            break;
        answers.push_back(
            {{"input", test_text(test->first, course.subjects.form.whole_program())},
             {"given", test->second},
             {"right", abridged(course.graders.right_answer(test->first).value_or(""), longest_shown_test)},
             {"students", students}});
    }
    return answers;
}

// A folder for each student, which pest grade takes. No name can leave its folder, or be another's.
std::string hand_ins_zip(Course& course) {
    std::vector<NamedFile> files;
    std::set<std::string> taken;
    for (const Student& student : course.students) {
        const std::vector<Attempt> attempts = course.store.attempts(student.key);
        if (attempts.empty())
            continue;
        std::string stem(trim(abridged(student.name, 120), ".~ "));
        std::ranges::replace_if(
            stem,
            [](char byte) { return std::string_view(R"(/\:*?"<>|_)").find(byte) != std::string_view::npos; },
            '-');
        std::string folder = stem;
        for (int copy = 2; folder.empty() || !taken.insert(lower_case(folder)).second; ++copy)
            folder = fmt::format("{} ({})", stem, copy);
        NamedFile& file =
            files.emplace_back(course.store.file(student.key, course.counting(attempts)->number));
        file.name = folder / file.name;
    }
    return zip_of(files);
}

} // namespace

json class_view(Course& course) {
    Standings standings(course);
    for (const GradebookRow& row : standings.rows) {
        if (row.grade == nullptr)
            continue;
        json& student = standings.students[row.recipients[0]];
        student.update({{"late", row.late},
                        {"problem", row.problem},
                        {"valid", row.grade->valid_tests},
                        {"found", row.grade->found},
                        {"identical", row.identical.size()}});
        if (row.grade->score)
            student["score"] = *row.grade->score;
    }
    json faults = json::array();
    for (const LabFault& fault : course.lab.faults)
        faults.push_back({{"name", fault.name},
                          {"difficulty", fault.difficulty},
                          {"class", fault.fault_class},
                          {"description", fault.description}});
    return {{"students", standings.students},
            {"faults", faults},
            {"wrong", common_wrong_answers(course, standings)},
            {"exports", export_names(course.roster)}};
}

std::vector<std::string> export_names(const Roster& roster) {
    std::vector<std::string> names{"gradebook.csv", "class.html", "hand-ins.zip"};
    if (roster.platform != Platform::none)
        names.insert(names.begin() + 1,
                     roster.platform == Platform::canvas ? "canvas-marks.csv" : "moodle-marks.csv");
    return names;
}

std::string export_file(Course& course, const std::string& name, const std::string& assignment) {
    if (name == "hand-ins.zip")
        return hand_ins_zip(course);
    Standings standings(course);
    standings.book.assignment = assignment;
    if (name == "gradebook.csv")
        return render(gradebook_table(standings.rows), Format::csv);
    if (name == "class.html")
        return class_page(course.lab, standings.rows);
    return upload_files(course.lab, standings.book, standings.rows).at(0).bytes;
}

} // namespace pest
