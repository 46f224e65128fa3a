// The folder in which a class's gradebook, feedback and class page are kept.
#pragma once

#include "base/new_folder.hpp"
#include "lab/gradebook.hpp"

namespace pest {

// While one is open, another process waits for its turn, so that neither loses the other's marks.
class GradesFolder {
  public:
    explicit GradesFolder(const fs::path& path);

    Gradebook read() const; // empty if nothing has been graded into it

    // Replaces what an earlier grading wrote. If any of that has been edited, it is an Error.
    // Returns the names of the files for the instructor.
    std::vector<std::string> write(const Lab& lab, const Gradebook& book,
                                   const std::vector<GradebookRow>& rows);

  private:
    NewFolder folder_;
    fs::path path_;
    Descriptor lock_;
};

} // namespace pest
