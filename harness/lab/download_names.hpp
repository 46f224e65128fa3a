// Whose a file is, by the name that Canvas or Moodle gave it in a download.
#pragma once

#include <optional>
#include <string>

namespace pest {

enum class Platform { none, canvas, moodle };

// A student, or a group that hands in together.
struct Owner {
    std::string name;
    std::string id; // what the platform calls them, if anything
    Platform platform = Platform::none;
    bool late = false;
    std::string download; // the name of one of their files or folders, which uploaded feedback must repeat
};

// Empty for a name that neither platform writes.
std::optional<Owner> download_owner(const std::string& file_or_folder);

// While Canvas hides the students' names, its ids are not those of the course's gradebook.
bool is_anonymous(const Owner& owner);

// The name that the student gave the file, where the platform put its own before it.
std::string name_as_handed_in(const std::string& file);

// A group's name as Moodle writes it in a download.
std::string group_file_name(std::string_view group);

} // namespace pest
