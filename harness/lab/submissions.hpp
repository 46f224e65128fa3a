// Who handed in what, in a folder or a zip as Canvas and Moodle export them.
#pragma once

#include "lab/form.hpp"

namespace pest {

struct Submission {
    std::string student; // no two are the same
    std::string id;      // the number that Canvas or Moodle gives them, if any
    Sheet sheet;
};

// By name. Whatever is wrong with one student's files is the problem of their sheet.
std::vector<Submission> read_submissions(const fs::path& folder_or_zip, const TestForm& form, unsigned jobs);

// A file, or a folder whose files are all one student's.
Sheet read_submission(const fs::path& file_or_folder, const TestForm& form);

} // namespace pest
