#include "lab/download_names.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>

namespace pest {
namespace {

using NameParts = std::vector<std::string_view>; // between underscores

struct DownloadName {
    Owner owner;
    std::size_t own_part = 0; // where the student's name for the file starts
};

std::string joined_parts(const NameParts& parts, std::size_t begin, std::size_t end) {
    return join({parts.begin() + begin, parts.begin() + end}, "_");
}

// NAME_ID_assignsubmission_PLUGIN[_FILE]. A group has its own name and id, and the default group no id.
std::optional<DownloadName> as_moodle_name(const NameParts& parts) {
    const std::size_t marker = std::ranges::find(parts, "assignsubmission") - parts.begin();
    if (marker == 0 || marker + 1 >= parts.size())
        return std::nullopt;
    const bool numbered = marker > 1 && is_all_digits(parts[marker - 1]);
    return DownloadName{{joined_parts(parts, 0, numbered ? marker - 1 : marker),
                         std::string(numbered ? parts[marker - 1] : ""), Platform::moodle},
                        marker + 2};
}

bool is_canvas_number(std::string_view part) {
    return is_all_digits(part) && (part.size() == 1 || part[0] != '0');
}

// What follows the student's id: FILEID_FILE, or a page for text or a link that was handed in.
std::optional<std::size_t> canvas_own_part(const NameParts& parts, std::size_t at) {
    if (at + 1 < parts.size() && is_canvas_number(parts[at]))
        return at + 1;
    if (at + 1 == parts.size() && (parts[at] == "text.html" || parts[at] == "link.html"))
        return at;
    return std::nullopt;
}

// hw_1_1001_a.csv has the shape of a Canvas name, but nobody is called hw.
bool names_coursework(std::string_view part) {
    constexpr std::array<std::string_view, 16> words{
        "assignment", "ex",   "exercise", "homework", "hw",   "lab",  "practical", "project",
        "ps",         "pset", "quiz",     "sheet",    "task", "test", "tests",     "week"};
    return std::ranges::count(words, lower_case(trim(part, "0123456789-"))) > 0;
}

// NAME[_LATE]_ID_FILEID_FILE, or [LATE_]anon_ID_FILEID_FILE with an id of five letters and digits.
std::optional<DownloadName> as_canvas_name(const NameParts& parts) {
    constexpr std::size_t anonymous_id_size = 5;
    const std::size_t anon = parts[0] == "LATE" ? 1 : 0;
    if (anon + 2 < parts.size() && parts[anon] == "anon" && parts[anon + 1].size() == anonymous_id_size)
        if (const auto own = canvas_own_part(parts, anon + 2))
            return DownloadName{{joined_parts(parts, anon, anon + 2), std::string(parts[anon + 1]),
                                 Platform::canvas, anon == 1},
                                *own};
    // A group called Team_1 puts a number before the id. Then LATE, or a third number, shows where it is.
    for (std::size_t id = 1; id + 1 < parts.size(); ++id) {
        const std::optional<std::size_t> own = canvas_own_part(parts, id + 1);
        if (!own || !is_canvas_number(parts[id]))
            continue;
        const bool late = id > 1 && lower_case(parts[id - 1]) == "late";
        const std::string name = joined_parts(parts, 0, late ? id - 1 : id);
        const bool group_number = (name == "team" || name == "group") && canvas_own_part(parts, id + 2);
        if (!late && names_coursework(name))
            return std::nullopt;
        if (!group_number)
            return DownloadName{{name, std::string(parts[id]), Platform::canvas, late}, *own};
    }
    return std::nullopt;
}

std::optional<DownloadName> as_download_name(const NameParts& parts) {
    const std::optional<DownloadName> moodle = as_moodle_name(parts);
    return moodle ? moodle : as_canvas_name(parts);
}

} // namespace

std::optional<Owner> download_owner(const std::string& file_or_folder) {
    std::optional<DownloadName> name = as_download_name(split(file_or_folder, '_'));
    if (!name)
        return std::nullopt;
    name->owner.download = file_or_folder;
    return name->owner;
}

bool is_anonymous(const Owner& owner) {
    return owner.platform == Platform::canvas && owner.name == "anon_" + owner.id;
}

std::string name_as_handed_in(const std::string& file) {
    const NameParts parts = split(file, '_');
    const std::optional<DownloadName> name = as_download_name(parts);
    return name ? joined_parts(parts, name->own_part, parts.size()) : file;
}

std::string group_file_name(std::string_view group) {
    std::string name;
    for (const char byte : group)
        if (byte == '&')
            name += "amp;";
        else if (std::string_view("<>\"`|':\\/").find(byte) == std::string_view::npos)
            name += byte == '_' ? ' ' : byte;
    return name;
}

} // namespace pest
