// Who is in the class: a Canvas gradebook, a Moodle grading worksheet, or a plain list of names.
#pragma once

#include "base/files.hpp"
#include "lab/download_names.hpp"

#include <set>
#include <vector>

namespace pest {

struct Enrolled {
    std::string name;
    std::string id;
    bool late = false;
    std::set<std::string> aliases; // what a file of theirs may be called, in letters and digits only
    std::vector<std::string> cells;
};

struct Roster {
    std::string file;  // for messages
    std::string bytes; // as it was exported
    Platform platform = Platform::none;
    std::vector<std::string> header;
    std::vector<std::string> points_possible; // Canvas's row of that name
    std::vector<Enrolled> students;
    std::size_t grade_column = 0; // Moodle's; the maximum grade is the next

    std::optional<std::size_t> column(std::string_view name) const; // in any case
};

Roster read_roster(const fs::path& file);

// The students of the roster for whom something was handed in.
struct Recipients {
    std::vector<std::size_t> students; // none if the owner is unknown, or could be either of two
    bool as_group = false;
};

std::vector<Recipients> find_in_roster(const Roster& roster, const std::vector<Owner>& owners);

// With a decimal point or a decimal comma.
std::optional<double> exported_number(std::string cell);

} // namespace pest
