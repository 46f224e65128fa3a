// A class's marks, which each grading adds to.
#pragma once

#include "base/table.hpp"
#include "lab/feedback.hpp"
#include "lab/roster.hpp"

namespace pest {

// All that is kept of grading one submission.
struct Grade {
    Owner owner;
    std::size_t tests = 0;
    std::size_t valid_tests = 0;
    std::size_t killed = 0;
    std::size_t variants = 0;
    std::optional<double> score; // empty if PEST failed
    std::string problem;
    std::vector<std::string> found; // the faults' names
    std::string feedback;
    std::string tests_hash; // equal for the same tests and answers in any order; empty if there are none
    std::string lab_hash;   // of the settings that decided the score; empty if they are not known
    bool is_new = false;    // made by this grading, and not read from an earlier one
};

Grade grade_of(const Lab& lab, const Submission& submission, const Mark& mark);

// In the order of the submissions. It reads and writes no gradebook.
std::vector<Grade> grade_submissions(const Lab& lab, const LabSubjects& subjects,
                                     const std::vector<Submission>& submissions, unsigned jobs,
                                     const Progress& progress = {});

struct Gradebook {
    std::vector<Grade> grades; // by name
    std::optional<Roster> roster;
    std::string assignment; // which column of a Canvas roster takes the marks, if the instructor has said
};

// Each grade replaces its own student's earlier one, and no other. Returns a sentence for each changed score.
std::vector<std::string> add_grades(Gradebook& book, std::vector<Grade> grades);

// A grade as it stands in its class, or a student of the roster who has none.
struct GradebookRow {
    std::string student; // no two graded rows have the same
    std::string id;
    const Grade* grade = nullptr;
    bool late = false;
    bool outdated = false; // the lab has changed since
    std::string problem;
    std::vector<std::size_t> recipients; // the students of the roster who get this mark
    std::vector<std::size_t> identical;  // the other rows with the same tests
};

// They point into the book.
std::vector<GradebookRow> gradebook_rows(const Lab& lab, const Gradebook& book);

// Its rows are in the order of `rows`.
Table gradebook_table(const std::vector<GradebookRow>& rows);

} // namespace pest
