// A lab, its class and their hand-ins, with the rules for handing in. It knows nothing of pages.
#pragma once

#include "lab/roster.hpp"
#include "lab/serve/grader_pool.hpp"
#include "lab/serve/settings.hpp"
#include "lab/serve/store.hpp"
#include "lab/submissions.hpp"

#include <deque>

namespace pest {

struct Student {
    std::size_t place = 0; // in the roster
    std::string key;       // in the store: by id, or else by name
    std::string name;
    std::string id;

    std::mutex handing_in;
    bool is_being_graded = false; // under Course's mutex
};

// Any thread may use it. It starts threads that outlive their calls, so it and its arguments must last as
// long as the process.
class Course {
  public:
    // An Error unless the lab's solution still earns full marks, and the students can be told apart.
    Course(const Lab& lab, const ServeSettings& settings, const LabSubjects& subjects, const Roster& roster,
           const fs::path& store_file);

    // Starts on the hand-ins that have no mark for the lab as it is now.
    void grade_backlog(unsigned jobs);

    Submission read(const NamedFile& file) const;

    // Stores the file and has it graded. Returns the attempt's number, or throws a Refusal.
    std::size_t hand_in(Student& student, const NamedFile& file);

    // The oracle's answer to the file's first test, or a Refusal.
    std::string ask(Student& student, const NamedFile& file);

    // Null if there are none. While an attempt that may count has no mark, it is that one.
    const Attempt* counting(const std::vector<Attempt>& attempts) const;

    Student* find(std::string_view key);

    const Lab& lab;
    const ServeSettings& settings;
    const LabSubjects& subjects;
    const Roster& roster;
    std::deque<Student> students;
    Store store;
    GraderPool graders;

  private:
    bool claim_grading(Student& student);
    void grade_claimed(Student& student);

    std::string basis_; // a hash of all that decides a mark
    std::mutex mutex_;
    std::condition_variable graded_;
};

} // namespace pest
