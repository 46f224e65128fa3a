#pragma once

#include "lab/gradebook.hpp"

namespace pest {

// For the instructor, in HTML: the spread of scores, the faults most missed, and whom to look at.
std::string class_page(const Lab& lab, const std::vector<GradebookRow>& rows);

} // namespace pest
