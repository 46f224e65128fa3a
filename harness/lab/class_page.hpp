#pragma once

#include "lab/gradebook.hpp"

namespace pest {

// For the instructor, in HTML: the spread of scores, the faults most missed, whom to look at, and each
// student.
std::string class_page(const Lab& lab, const std::vector<GradebookRow>& rows);

} // namespace pest
