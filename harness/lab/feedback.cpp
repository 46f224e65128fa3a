#include "lab/feedback.hpp"

#include "base/error.hpp"
#include "base/new_folder.hpp"
#include "base/text.hpp"
#include "lab/written_files.hpp"
#include "report/markdown.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace pest {
namespace {

constexpr std::string_view class_page_start = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>How the class did</title>
<style>
:root { color-scheme: light dark }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .7rem; border-bottom: 1px solid #8884; vertical-align: top }
th:not([align]) { text-align: left }
</style>
)";

std::string points_text(double points) { return fmt::format("{:.10g}", std::round(points * 100) / 100); }

std::string problem_of(const Sheet& sheet, const Mark& mark) {
    if (!mark.score)
        return "not graded, because PEST failed: " + printable(mark.failure);
    if (!sheet.problem.empty())
        return sheet.problem;
    if (!sheet.malformed.empty())
        return fmt::format("{}:{}: {}", sheet.file, sheet.malformed[0].row, sheet.malformed[0].cause);
    if (mark.valid_tests == 0 && !sheet.has_answers())
        return sheet.file + ": no row has an expected answer; is the header missing?";
    if (mark.valid_tests == 0)
        return fmt::format("{}: no test earns credit (row {}: {})", sheet.file, mark.refused.at(0).row,
                           mark.refused.at(0).cause);
    return {};
}

// One that every system can hold, and no other student has even where case is ignored.
std::string feedback_file_name(const std::string& student, std::set<std::string>& taken) {
    std::string stem = abridged(student, 120);
    for (char& byte : stem)
        if (std::isalnum(static_cast<unsigned char>(byte)) == 0 && static_cast<unsigned char>(byte) < 0x80 &&
            byte != '-' && (byte != '.' || &byte == stem.data()))
            byte = '_';
    if (stem.empty() || stem[0] == '-')
        stem.insert(0, "_");
    std::string name = stem + ".txt";
    for (int copy = 2; !taken.insert(lower_case(name)).second; ++copy)
        name = fmt::format("{}-{}.txt", stem, copy);
    return name;
}

std::string class_page(const Lab& lab, const std::vector<Submission>& submissions,
                       const std::vector<Mark>& marks) {
    std::vector<double> scores;
    std::vector<std::size_t> missed(lab.faults.size());
    Table problems{{{"student"}, {"problem"}}};
    for (std::size_t student = 0; student < marks.size(); ++student) {
        const Mark& mark = marks[student];
        if (const std::string problem = problem_of(submissions[student].sheet, mark); !problem.empty())
            problems.add({submissions[student].student, problem});
        if (mark.valid_tests == 0)
            continue;
        scores.push_back(*mark.score);
        for (std::size_t fault = 0; fault < missed.size(); ++fault)
            missed[fault] += mark.found_at[fault] == 0 ? 1 : 0;
    }
    std::string page = fmt::format("# {}\n\nFor the instructor: this page gives the faults away.\n\n{} of {} "
                                   "had a valid test. The figures count only those.\n\n",
                                   printable(lab.title), scores.size(), counted(marks.size(), "submission"));
    if (!scores.empty()) {
        std::ranges::sort(scores);
        const std::size_t count = scores.size();
        page += fmt::format("Scores out of {}: lowest {}, median {}, mean {}, highest {}.\n\n",
                            points_text(lab.points), points_text(scores.front()),
                            points_text((scores[(count - 1) / 2] + scores[count / 2]) / 2),
                            points_text(std::accumulate(scores.begin(), scores.end(), 0.0) / count),
                            points_text(scores.back()));
        std::vector<std::size_t> order(missed.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {},
                          [&](std::size_t fault) { return std::pair(count - missed[fault], fault); });
        Table faults{{{"fault"},
                      {"missed by"},
                      {"percent"},
                      {"difficulty"},
                      {"class"},
                      {"variant"},
                      {"what is wrong"}}};
        for (const std::size_t index : order) {
            const LabFault& fault = lab.faults[index];
            faults.add({fault.name, missed[index], std::lround(100.0 * missed[index] / count),
                        fault.difficulty, fault.fault_class, fault.variant, fault.description});
        }
        page += "## Faults, the most missed first\n\n" + render(faults, Format::markdown);
    }
    if (!problems.rows.empty())
        page += "\n## Submissions to look at\n\n" + render(problems, Format::markdown);
    return std::string(class_page_start) + markdown_html(page) + "</html>\n";
}

std::string fault_feedback(const Lab& lab, const Mark& mark, std::size_t fault) {
    if (mark.found_at[fault] != 0)
        return fmt::format("found by row {}", mark.found_at[fault]);
    std::string text = "missed";
    const std::vector<std::string>& hints = lab.faults[fault].hints;
    for (std::size_t hint = 0; hint < std::min(lab.hints, hints.size()); ++hint)
        text += fmt::format("\n    hint {}: {}", hint + 1, hints[hint]);
    return text;
}

} // namespace

std::string feedback_text(const Lab& lab, const Sheet& sheet, const Mark& mark) {
    if (!mark.score)
        return "Your tests are not graded yet, because the grader failed. That costs you nothing.\n";
    std::string text =
        fmt::format("Score: {} of {}. You found {} of {}.\n", points_text(*mark.score),
                    points_text(lab.points), mark.found(), counted(lab.faults.size(), "fault"));
    if (sheet.problem.empty())
        text += fmt::format("Valid tests: {} of {} in {}.\n", mark.valid_tests, sheet.rows, sheet.file);
    if (const std::string lines = problem_lines(sheet, mark.refused, lab.cap); !lines.empty())
        text += "\nWhat earned nothing\n" + lines;
    if (lab.feedback == "score" || !sheet.problem.empty())
        return text;
    text += "\nFaults\n";
    for (std::size_t fault = 0; fault < lab.faults.size(); ++fault)
        text += fmt::format("{} (worth {}): {}\n", lab.faults[fault].name,
                            points_text(lab.points * lab.faults[fault].weight / lab.total_weight()),
                            fault_feedback(lab, mark, fault));
    return text;
}

Table gradebook(const Lab& lab, const std::vector<Submission>& submissions, const std::vector<Mark>& marks) {
    Table table{{{"student"},
                 {"tests"},
                 {"valid_tests", "valid"},
                 {"killed"},
                 {"variants"},
                 {.name = "score", .decimals = 2},
                 {.name = "problem", .wraps = true},
                 {"id"}}};
    for (std::size_t student = 0; student < marks.size(); ++student) {
        const Submission& submission = submissions[student];
        const Mark& mark = marks[student];
        const auto if_graded = [&](std::size_t count) {
            return mark.score ? Table::Cell(count) : Table::Cell();
        };
        table.add({submission.student, submission.sheet.rows, if_graded(mark.valid_tests),
                   if_graded(mark.found()), lab.faults.size(), mark.score, problem_of(submission.sheet, mark),
                   submission.id});
    }
    return table;
}

void write_grades(const fs::path& folder, const Lab& lab, const std::vector<Submission>& submissions,
                  const std::vector<Mark>& marks) {
    std::vector<NamedFile> files{{"gradebook.csv", render(gradebook(lab, submissions, marks), Format::csv)},
                                 {"class.html", class_page(lab, submissions, marks)}};
    std::set<std::string> taken;
    for (std::size_t student = 0; student < marks.size(); ++student) {
        const Submission& submission = submissions[student];
        files.push_back({fs::path("feedback") / feedback_file_name(submission.student, taken),
                         fmt::format("{}\nFeedback for {}\n\n{}", lab.title, submission.student,
                                     feedback_text(lab, submission.sheet, marks[student]))});
    }
    NewFolder out(folder, NewFolder::IfFilled::update);
    replace_written_files(out.path(), out.path() / ".grade-files", files,
                          "move it, or name another folder with --out");
    out.keep();
}

} // namespace pest
