// All that a student is told, as JSON. The page's src/lab/api.ts declares the same shapes.
#pragma once

#include "lab/serve/course.hpp"

#include <nlohmann/json.hpp>

namespace pest {

// The files of the lab's handout folder, as they are.
std::vector<NamedFile> read_handout(const Lab& lab);

// The same for everyone.
nlohmann::json assignment_view(const Course& course, const std::vector<NamedFile>& handout);

// What is wrong with a file's form. Nothing is run.
nlohmann::json form_view(const Course& course, const Submission& submission);

// These hold nothing that `shows` does not allow.
nlohmann::json progress_view(Course& course, const Student& student, Shows shows);
nlohmann::json attempt_view(Course& course, const Student& student, const Attempt& attempt, Shows shows);

} // namespace pest
