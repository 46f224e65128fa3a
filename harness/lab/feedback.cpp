#include "lab/feedback.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace pest {
namespace {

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

std::string feedback_text(const Lab& lab, const Submission& submission, const Mark& mark) {
    const Sheet& sheet = submission.sheet;
    if (!mark.score)
        return "Your tests are not graded yet, because the grader failed. That costs you nothing.\n";
    std::string text =
        fmt::format("Score: {} of {}. You found {} of {}.\n", points_text(*mark.score),
                    points_text(lab.points), mark.found(), counted(lab.faults.size(), "fault"));
    if (sheet.problem.empty())
        text += fmt::format("Valid tests: {} of {} in {}.\n", mark.valid_tests, sheet.rows, sheet.file);
    if (!submission.remark.empty())
        text += "Note: " + submission.remark + ".\n";
    if (const std::string lines = problem_lines(sheet, mark.refused, lab.cap); !lines.empty())
        text += "\nWhat earned nothing\n" + lines;
    if (lab.feedback == "score" || !sheet.problem.empty())
        return text;
    text += "\nFaults\n";
    for (std::size_t fault = 0; fault < lab.faults.size(); ++fault)
        text += fmt::format("{} (worth {}): {}\n", lab.faults[fault].name,
                            points_text(lab.worth(lab.faults[fault])), fault_feedback(lab, mark, fault));
    return text;
}

std::string problem_of(const Sheet& sheet, const Mark& mark) {
    if (!mark.score)
        return "not graded, because PEST failed: " + printable(mark.failure);
    return sheet_problem(sheet, mark.refused);
}

} // namespace pest
