// What grading tells students and their instructor.
#pragma once

#include "base/table.hpp"
#include "lab/grader.hpp"

namespace pest {

// For students. It holds nothing of a fault but its opaque name, its points and its hints.
std::string feedback_text(const Lab& lab, const Sheet& sheet, const Mark& mark);

// The marks are in the order of the submissions.
Table gradebook(const Lab& lab, const std::vector<Submission>& submissions, const std::vector<Mark>& marks);

// gradebook.csv, class.html and feedback/. Replaces what an earlier grading wrote there, and nothing else.
void write_grades(const fs::path& folder, const Lab& lab, const std::vector<Submission>& submissions,
                  const std::vector<Mark>& marks);

} // namespace pest
