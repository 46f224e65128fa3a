// Who handed in what, in a folder or a zip as Canvas and Moodle export them.
#pragma once

#include "lab/download_names.hpp"
#include "lab/form.hpp"
#include "lab/lab.hpp"

namespace pest {

struct Submission {
    Owner owner;
    Sheet sheet;
    std::string remark; // such as that another file of tests was not graded
};

struct SubmissionRules {
    TestForm form;
    std::optional<LabExample> example; // a file that holds only this is the template, not filled in
    bool plain_names = false;          // no name is taken for one that Canvas or Moodle gave
};

// By name. Whatever is wrong with one student's files is the problem of their sheet.
std::vector<Submission> read_submissions(const fs::path& folder_or_zip, const SubmissionRules& rules,
                                         unsigned jobs);

// A file, a zip or a folder whose files are all one student's. It has no owner yet.
Submission read_submission(const fs::path& file_or_folder, const SubmissionRules& rules);
// The same for an upload. It reads nothing from the disk.
Submission read_upload(const NamedFile& file, const SubmissionRules& rules);

// A line for each thing that is wrong with its form. None says whether an answer is right.
std::string submission_problems(const Submission& submission, const TestForm& form);

} // namespace pest
