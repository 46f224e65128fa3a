#include "lab/pile.hpp"

#include "base/error.hpp"
#include "corpus/module_files.hpp"

#include <algorithm>

namespace pest {

constexpr std::size_t deepest_folder = 32;

std::vector<fs::path> Pile::names() const {
    std::vector<fs::path> names;
    if (packed_)
        for (const NamedFile& entry :
             archive_entries(place_, *packed_, 0, [](const fs::path&) { return false; }))
            names.push_back(entry.name);
    else
        list_folder({}, 0, names);
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
}

std::map<fs::path, NamedFile> Pile::read(const std::set<fs::path>& wanted, std::size_t most_bytes) const {
    std::map<fs::path, NamedFile> files;
    std::set<fs::path> unread = wanted;
    if (packed_)
        for (NamedFile& entry : archive_entries(place_, *packed_, most_bytes,
                                                [&](const fs::path& name) { return unread.erase(name) > 0; }))
            if (const auto [file, added] = files.try_emplace(entry.name, entry); !added)
                file->second.problem = "is in the archive twice";
    if (!packed_)
        for (const fs::path& name : wanted)
            files[name] = from_disk(name, most_bytes);
    return files;
}

// Links are not followed. A folder that is empty or closed counts as a file, so its student is listed.
void Pile::list_folder(const fs::path& folder, std::size_t depth, std::vector<fs::path>& names) const {
    const std::size_t before = names.size();
    std::error_code error;
    for (fs::directory_iterator entry(place_ / folder, error); entry != end(entry); entry.increment(error)) {
        const fs::path name = folder / entry->path().filename();
        if (is_stray_file(name))
            continue;
        if (fs::is_directory(entry->symlink_status(error)) && depth < deepest_folder)
            list_folder(name, depth + 1, names);
        else
            names.push_back(name);
    }
    if (depth > 0 && names.size() == before)
        names.push_back(folder / "");
}

NamedFile Pile::from_disk(const fs::path& name, std::size_t most_bytes) const {
    NamedFile file{name};
    std::error_code error;
    const fs::path path = place_ / name;
    if (!fs::is_regular_file(fs::symlink_status(path, error)))
        file.problem = "is a link or a device, not a file";
    else if (fs::file_size(path, error) > most_bytes)
        file.problem = "is too large";
    else
        try {
            file.bytes = read_file(path);
        } catch (const Error&) {
            file.problem = "cannot be opened";
        }
    return file;
}

} // namespace pest
