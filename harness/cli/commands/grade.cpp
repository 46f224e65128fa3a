#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/views/output.hpp"
#include "lab/feedback.hpp"
#include "lab/gradescope.hpp"

namespace pest {
namespace {

void note_stale_handout(const Lab& lab) {
    const fs::path form = lab.folder / "handout/form.toml";
    if (fs::exists(form) && read_form(form).cap != lab.cap)
        note(fmt::format("graded with lab.toml's cap of {}, though the handout says {}", lab.cap,
                         read_form(form).cap));
}

int run_grade(const Arguments& arguments) {
    const Format format = arguments.format();
    const unsigned jobs = arguments.jobs();
    Lab lab = read_lab(arguments.operands[0]);
    lab.hints = arguments.count("hints", 0).value_or(lab.hints);
    const LabSubjects subjects = lab_subjects(lab, jobs, ProgressLine("compiling").callback());
    if (const std::optional<std::string> results = arguments.text("gradescope")) {
        const Sheet sheet = read_submission(arguments.operands[1], subjects.form);
        write_file(*results, gradescope_results(lab, subjects.form, sheet,
                                                mark_sheets(lab, subjects, {&sheet}, jobs)[0]));
        return 0;
    }

    const std::vector<Submission> submissions = read_submissions(arguments.operands[1], subjects.form, jobs);
    std::vector<const Sheet*> sheets;
    sheets.reserve(submissions.size());
    for (const Submission& submission : submissions)
        sheets.push_back(&submission.sheet);
    const std::vector<Mark> marks =
        mark_sheets(lab, subjects, sheets, jobs, ProgressLine("grading").callback());
    const fs::path out = arguments.text("out").value_or(lab.folder / "grades");
    write_grades(out, lab, submissions, marks);
    print(gradebook(lab, submissions, marks), format);
    note_stale_handout(lab);
    note(fmt::format("graded {}; gradebook.csv, class.html and feedback/ are in {}",
                     counted(marks.size(), "submission"), out.string()));
    for (const Mark& mark : marks)
        if (!mark.score)
            throw std::runtime_error("some students have no score: " + mark.failure);
    return 0;
}

const RegisterCommand grade_command(
    {.name = "grade",
     .summary = "Grade a class's tests for a lab",
     .description = "SUBMISSIONS is a folder or a zip with a file or a folder for each student, as Canvas "
                    "and Moodle export them, "
                    "or one student's file. A submission that cannot be read gets a named problem and stops "
                    "nobody else.",
     .operands = {"LAB", "SUBMISSIONS"},
     .options = {{"out", "FOLDER", "for the gradebook, feedback and class page; by default LAB/grades"},
                 {"hints", "N", "how many hints to give for each missed fault, in place of lab.toml's"},
                 {"gradescope", "FILE",
                  "take SUBMISSIONS as one student's, and write only this results.json"},
                 format_option(),
                 jobs_option(),
                 seed_option()},
     .examples = {{"pest grade lab1 submissions.zip", "the whole class"},
                  {"pest grade lab1 drafts/ --hints 1 --out round1",
                   "a practice round, with the first hints"}},
     .run = run_grade});

} // namespace
} // namespace pest
