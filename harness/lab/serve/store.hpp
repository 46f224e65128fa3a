// All that a server must not lose: links, hand-ins, their marks, and the questions put to the oracle.
#pragma once

#include "lab/grader.hpp"
#include "lab/serve/database.hpp"

#include <map>

namespace pest {

struct Attempt {
    std::size_t number = 0; // from 1, for each student
    std::time_t time = 0;
    std::string file_name;
    std::optional<Mark> mark; // empty until it is graded
};

// A person is a student's key, or `instructor`. Any thread may call, and each change but a mark is on the
// disk when the call returns.
class Store {
  public:
    static constexpr std::string_view instructor = "instructor";

    explicit Store(const fs::path& file);

    void give_links(const std::vector<std::string>& people); // to those who have none
    void replace_link(std::string_view person);
    std::map<std::string, std::string> tokens(); // by person
    std::optional<std::string> owner_of_token(std::string_view token);

    std::size_t add_attempt(std::string_view student, std::time_t time, const NamedFile& file); // its number
    std::vector<Attempt> attempts(std::string_view student);
    NamedFile file(std::string_view student, std::size_t number);
    std::vector<std::string> students_with_attempts();

    std::optional<std::size_t> newest_unmarked(std::string_view student);
    void set_mark(std::string_view student, std::size_t number, std::string_view basis, const Mark& mark);
    // Those that were given on another basis, and those where grading failed. Returns how many.
    std::size_t forget_stale_marks(std::string_view basis);

    // False if the input is new, and the student has asked about `most` others.
    bool add_question(std::string_view student, std::string_view input, std::size_t most);
    std::size_t questions(std::string_view student);

  private:
    Database database_;
};

} // namespace pest
