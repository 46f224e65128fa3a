#include "lab/class_page.hpp"

#include "base/text.hpp"
#include "report/markdown.hpp"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>
#include <numeric>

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

std::string score_spread(const Lab& lab, const std::vector<const Grade*>& grades) {
    std::vector<double> scores;
    scores.reserve(grades.size());
    for (const Grade* grade : grades)
        scores.push_back(*grade->score);
    std::ranges::sort(scores);
    const std::size_t count = scores.size();
    const double median = (scores[(count - 1) / 2] + scores[count / 2]) / 2;
    const double mean = std::accumulate(scores.begin(), scores.end(), 0.0) / count;
    return fmt::format(
        "Scores out of {}: lowest {}, median {}, mean {}, highest {}.\n\n", points_text(lab.points),
        points_text(scores.front()), points_text(rounded_mark(median, lab.points)),
        points_text(scores.front() == scores.back() ? scores[0] : rounded_mark(mean, lab.points)),
        points_text(scores.back()));
}

Table missed_faults(const Lab& lab, std::vector<const Grade*> grades) {
    // Version 1.0 kept which faults were found only where the feedback named them.
    std::erase_if(grades, [](const Grade* grade) { return grade->found.size() != grade->killed; });
    Table table{
        {{"fault"}, {"missed by"}, {"percent"}, {"difficulty"}, {"class"}, {"variant"}, {"what is wrong"}}};
    if (grades.empty())
        return table;
    std::multimap<std::size_t, const LabFault*, std::greater<>> by_misses;
    for (const LabFault& fault : lab.faults) {
        const auto misses = [&](const Grade* grade) {
            return std::ranges::count(grade->found, fault.name) == 0;
        };
        by_misses.emplace(std::ranges::count_if(grades, misses), &fault);
    }
    for (const auto& [missed, fault] : by_misses)
        table.add({fault->name, missed, std::lround(100.0 * missed / grades.size()), fault->difficulty,
                   fault->fault_class, fault->variant, fault->description});
    return table;
}

std::string page_section(std::string_view heading, const Table& table) {
    return table.rows.empty() ? "" : fmt::format("## {}\n\n{}\n", heading, render(table, Format::markdown));
}

std::string students_to_look_at(const std::vector<GradebookRow>& rows) {
    Table problems{{{"student"}, {"problem"}}};
    Table missing{{{"student"}, {"id"}}};
    Table late = missing;
    Table identical{{{"students"}, {"tests"}}};
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const GradebookRow& row = rows[index];
        if (row.grade == nullptr)
            missing.add({row.student, row.id});
        else if (!row.problem.empty())
            problems.add({row.student, row.problem});
        if (row.late)
            late.add({row.student, row.id});
        if (!row.identical.empty() && index < row.identical[0]) {
            std::string names = row.student;
            for (const std::size_t other : row.identical)
                names += "; " + rows[other].student;
            identical.add({names, row.grade->tests});
        }
    }
    return page_section("Submissions to look at", problems) + page_section("Nothing handed in", missing) +
           page_section("Late", late) + page_section("Identical tests and answers", identical);
}

} // namespace

std::string class_page(const Lab& lab, const std::vector<GradebookRow>& rows) {
    std::size_t submissions = 0;
    std::vector<const Grade*> counting;
    for (const GradebookRow& row : rows) {
        submissions += row.grade != nullptr ? 1 : 0;
        if (row.grade != nullptr && row.grade->score && row.grade->valid_tests > 0 && !row.outdated)
            counting.push_back(row.grade);
    }
    std::string page =
        fmt::format("# {}\n\nFor the instructor: this page gives the faults away.\n\n{} of {} "
                    "had a valid test for the lab as it is now. The figures count only those.\n\n",
                    printable(lab.title), counting.size(), counted(submissions, "submission"));
    if (!counting.empty())
        page += score_spread(lab, counting);
    page += page_section("Faults, the most missed first", missed_faults(lab, counting));
    return std::string(class_page_start) + markdown_html(page + students_to_look_at(rows)) + "</html>\n";
}

} // namespace pest
