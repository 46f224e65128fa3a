// What only the instructor is told.
#pragma once

#include "lab/serve/course.hpp"

#include <nlohmann/json.hpp>

namespace pest {

// Each student's standing, the faults and the common wrong answers, from the attempts that count.
nlohmann::json class_view(Course& course);

// The files that the instructor can download, but for the links.
std::vector<std::string> export_names(const Roster& roster);

// One of those. `assignment` names a column of a Canvas roster. An Error says what to change.
std::string export_file(Course& course, const std::string& name, const std::string& assignment);

} // namespace pest
