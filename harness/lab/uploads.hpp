// Marks and feedback, in the forms that Canvas and Moodle take back.
#pragma once

#include "lab/gradebook.hpp"

namespace pest {

// canvas-marks.csv or moodle-marks.csv if the roster is theirs, and canvas-feedback.zip or
// moodle-feedback.zip if the submissions are. An Error if the assignment there is worth other points.
std::vector<NamedFile> upload_files(const Lab& lab, const Gradebook& book,
                                    const std::vector<GradebookRow>& rows);

} // namespace pest
