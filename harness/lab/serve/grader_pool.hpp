// Graders that wait for work, and cannot read the server's secrets.
#pragma once

#include "lab/grader.hpp"

#include <condition_variable>
#include <mutex>

namespace pest {

// A module may open a file that a student's test names, and answer with what it holds. So subjects may read
// only their programs, the system's libraries, the module's data and the temporary folder.
class GraderPool {
  public:
    static constexpr std::size_t most_graders = 16;

    GraderPool(const Lab& lab, const LabSubjects& subjects);

    bool hides_files() const { return readable_.get() >= 0; } // which takes a kernel with Landlock

    // Any thread may call. A grader is started if none is idle, so slow work holds up no other.
    Mark mark(const Sheet& sheet); // it has no score if grading failed twice
    std::optional<std::string> right_answer(std::string_view input);

  private:
    void with_grader(const std::function<void(WaitingGrader&)>& work);

    const Lab& lab_;
    const LabSubjects& subjects_;
    Descriptor readable_; // Landlock's rules
    std::mutex mutex_;
    std::condition_variable returned_;
    // The last was used last. An empty one has not been started.
    std::vector<std::unique_ptr<WaitingGrader>> idle_{most_graders};
};

} // namespace pest
