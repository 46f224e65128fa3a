#include "lab/class_page.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"
#include "report/html.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <fmt/core.h>
#include <functional>
#include <numeric>

namespace pest {
namespace {

// A student is shown alone while the address names their section, so the page needs no script.
constexpr std::string_view class_page_start = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>How the class did</title>
<style>
:root { color-scheme: light dark }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 1.5rem auto; padding: 0 1rem }
h1, p, li, td.prose, td a, pre { overflow-wrap: anywhere }
h1, h2 { line-height: 1.25; break-after: avoid }
pre { white-space: pre-wrap }
table { border-spacing: 0; font-variant-numeric: tabular-nums }
tr { break-inside: avoid }
th, td { padding: .3rem .9rem .3rem 0; border-bottom: 1px solid #8884; text-align: left; vertical-align: top }
.number { text-align: right }
.student:not(:target), .student:target ~ main { display: none }
.student { scroll-margin-top: 2rem }
.histogram { display: flex; gap: 2px; max-width: 36rem; margin: 1rem .5rem 2rem; padding: 0; list-style: none }
.histogram li { position: relative; flex: 1; display: flex; flex-direction: column; justify-content: end;
  height: 10rem; border-bottom: 1px solid; font-size: .8rem; text-align: center }
.histogram div { background: #0072b2; print-color-adjust: exact }
.histogram span { position: absolute; top: 100%; left: -50%; width: 100%; overflow-wrap: normal }
.histogram span + span { left: 50% }
@media screen { thead { position: sticky; top: 0; background: Canvas } }
@media screen and (max-width: 699px) {
  thead { display: none }
  table, tbody { display: block }
  tr { display: flex; flex-wrap: wrap; gap: 0 .9rem; padding: .4rem 0; border-bottom: 1px solid #8884 }
  td { padding: 0; border: 0; overflow-wrap: anywhere }
  td:empty { display: none }
  td:first-child { font-weight: 600 }
  td.prose { width: 100% }
  td:not(:first-child, .prose)::before { content: attr(data-heading) " "; font-size: .8rem; opacity: .7 }
}
@media print { body { font-size: 10pt } nav { display: none } }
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
        "<p>Scores out of {}: lowest {}, median {}, mean {}, highest {}.</p>\n", points_text(lab.points),
        points_text(scores.front()), points_text(rounded_mark(median, lab.points)),
        points_text(scores.front() == scores.back() ? scores[0] : rounded_mark(mean, lab.points)),
        points_text(scores.back()));
}

// A score on the edge between two bars belongs to the higher one, and full marks to the last.
std::string score_histogram(const Lab& lab, const std::vector<const Grade*>& grades) {
    constexpr std::size_t bars = 10;
    constexpr double rounding = 1e-9;
    constexpr double tallest_rem = 8.5;
    std::array<std::size_t, bars> counts{};
    for (const Grade* grade : grades)
        ++counts[std::min(bars - 1, static_cast<std::size_t>(*grade->score / lab.points * bars + rounding))];
    const auto edge = [&](std::size_t bar) {
        return points_text(lab.points * static_cast<double>(bar) / bars);
    };
    std::string html = "<ol class=\"histogram\" aria-label=\"Students by score\">\n";
    for (std::size_t bar = 0; bar < bars; ++bar) {
        const bool last = bar + 1 == bars;
        html += fmt::format("<li title=\"{} from {} to {}{}\">{}<div "
                            "style=\"height:{:.2f}rem\"></div><span>{}</span>{}</li>\n",
                            counted(counts[bar], "student"), edge(bar), last ? "" : "below ", edge(bar + 1),
                            counts[bar], tallest_rem * counts[bar] / std::ranges::max(counts), edge(bar),
                            last ? "<span>" + edge(bars) + "</span>" : "");
    }
    return html + "</ol>\n";
}

// Version 1.0 kept which faults were found only where the feedback named them.
bool names_its_finds(const Grade* grade) { return grade->found.size() == grade->killed; }

Table missed_faults(const Lab& lab, std::vector<const Grade*> grades) {
    std::erase_if(grades, std::not_fn(names_its_finds));
    Table table{{{"fault"},
                 {"missed by"},
                 {"percent"},
                 {"difficulty"},
                 {"class"},
                 {"variant"},
                 {.name = "what is wrong", .wraps = true}}};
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

std::string page_section(std::string_view heading, const Table& table,
                         const std::vector<std::string>& links = {}) {
    return table.rows.empty() ? "" : fmt::format("<h2>{}</h2>\n{}", heading, html_table(table, links));
}

std::string students_to_look_at(const std::vector<GradebookRow>& rows) {
    Table problems{{{"student"}, {.name = "problem", .wraps = true}}};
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

// The same after each grading, so that a link to a student lasts.
std::string student_anchor(const GradebookRow& row) {
    return "student-" + Hash().add(row.student).hex().substr(0, 12);
}

std::string score_in_words(const Grade& grade) {
    return grade.score ? points_text(*grade.score) : "not graded";
}

std::string every_student(const std::vector<GradebookRow>& rows) {
    Table table{{{"student"}, {"score"}, {"faults found"}, {"valid tests"}, {"tests"}}};
    std::vector<std::string> links;
    for (const GradebookRow& row : rows) {
        if (row.grade == nullptr)
            continue;
        table.add({row.student, Table::Cell(row.grade->score).shown_as(score_in_words(*row.grade)),
                   row.grade->killed, row.grade->valid_tests, row.grade->tests});
        links.push_back('#' + student_anchor(row));
    }
    return page_section("Students", table, links);
}

// `missed_by_class` is missed_faults' table, whose first column is the fault's name.
std::string student_view(const Lab& lab, const std::vector<GradebookRow>& rows, const GradebookRow& row,
                         Table missed_by_class) {
    const Grade& grade = *row.grade;
    std::string html = fmt::format(
        "<section class=\"student\" id=\"{}\"><nav><a href=\"#class\">The whole "
        "class</a></nav>\n<h1>{}</h1>\n"
        "<p>Score out of {}: {}.{}{}</p>\n",
        student_anchor(row), html_text(row.student), points_text(lab.points), score_in_words(grade),
        row.id.empty() ? "" : " Id: " + html_text(row.id) + '.', row.late ? " Handed in late." : "");
    if (!row.problem.empty())
        html += "<p>Problem: " + html_text(row.problem) + "</p>\n";
    if (!row.identical.empty())
        html +=
            fmt::format("<p>The tests and answers are the same as those of <a href=\"#{}\">{}</a>{}.</p>\n",
                        student_anchor(rows[row.identical[0]]), html_text(rows[row.identical[0]].student),
                        row.identical.size() > 1 ? " and " + counted(row.identical.size() - 1, "other") : "");
    std::erase_if(missed_by_class.rows, [&](const Table::Row& fault) {
        return std::ranges::count(grade.found, std::get<std::string>(fault.cells[0].value)) > 0;
    });
    std::ranges::reverse(missed_by_class.rows);
    if (grade.score && !row.outdated && names_its_finds(&grade))
        html += page_section("Faults missed, the easiest first", missed_by_class);
    return html + "<h2>The feedback given</h2>\n<pre>" + html_text(grade.feedback) + "</pre></section>\n";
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
    const Table missed = missed_faults(lab, counting);
    std::string page(class_page_start);
    for (const GradebookRow& row : rows)
        if (row.grade != nullptr)
            page += student_view(lab, rows, row, missed);
    page += fmt::format(
        "<main id=\"class\"><h1>{}</h1>\n<p>For the instructor: this page gives the faults away.</p>\n"
        "<p>{} of {} had a valid test for the lab as it is now. The figures count only those.</p>\n",
        html_text(lab.title), counting.size(), counted(submissions, "submission"));
    if (!counting.empty())
        page += score_spread(lab, counting) + score_histogram(lab, counting);
    return page + page_section("Faults, the most missed first", missed) + students_to_look_at(rows) +
           every_student(rows) + "</main></html>\n";
}

} // namespace pest
