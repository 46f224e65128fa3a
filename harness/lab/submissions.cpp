#include "lab/submissions.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "corpus/module_files.hpp"

#include <algorithm>
#include <set>

namespace pest {
namespace {

constexpr std::size_t most_candidates = 8;
constexpr std::size_t deepest_folder = 32;
constexpr int zip_rank = 2;

// Where a submission's files are: below a folder, or in an archive.
class Pile {
  public:
    explicit Pile(fs::path place) : place_(std::move(place)) {}
    Pile(std::string label, std::string packed) : place_(std::move(label)), packed_(std::move(packed)) {}

    std::vector<fs::path> names() const {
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

    std::map<fs::path, NamedFile> read(const std::set<fs::path>& wanted) const {
        std::map<fs::path, NamedFile> files;
        std::set<fs::path> unread = wanted;
        if (packed_)
            for (NamedFile& entry :
                 archive_entries(place_, *packed_, most_submission_bytes,
                                 [&](const fs::path& name) { return unread.erase(name) > 0; }))
                if (const auto [file, added] = files.try_emplace(entry.name, entry); !added)
                    file->second.problem = "is in the archive twice";
        if (!packed_)
            for (const fs::path& name : wanted)
                files[name] = from_disk(name);
        return files;
    }

  private:
    // Links are not followed. A folder that is empty or closed counts as a file, so its student is listed.
    void list_folder(const fs::path& folder, std::size_t depth, std::vector<fs::path>& names) const {
        const std::size_t before = names.size();
        std::error_code error;
        for (fs::directory_iterator entry(place_ / folder, error); entry != end(entry);
             entry.increment(error)) {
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

    NamedFile from_disk(const fs::path& name) const {
        NamedFile file{name};
        std::error_code error;
        const fs::path path = place_ / name;
        if (!fs::is_regular_file(fs::symlink_status(path, error)))
            file.problem = "is a link or a device, not a file";
        else if (fs::file_size(path, error) > most_submission_bytes)
            file.problem = "is too large";
        else
            try {
                file.bytes = read_file(path);
            } catch (const Error&) {
                file.problem = "cannot be opened";
            }
        return file;
    }

    fs::path place_;
    std::optional<std::string> packed_;
};

// Lower is likelier to hold the tests; a file of any other kind has no rank.
std::optional<int> rank_as_tests(const fs::path& name) {
    static const std::map<std::string, int> ranks{{".csv", 0},    {".tsv", 0},       {".jsonl", 0},
                                                  {".ndjson", 0}, {".json", 1},      {".txt", 1},
                                                  {"", 1},        {".zip", zip_rank}};
    const auto found = ranks.find(lower_case(name.extension().string()));
    return found == ranks.end() || !name.has_filename() ? std::nullopt : std::optional(found->second);
}

struct Owner {
    std::string name;
    std::string id;
    std::optional<std::uint64_t> upload; // Canvas numbers uploads in order of time
};

// Canvas writes NAME[_LATE]_USER_UPLOAD_FILE, and Moodle NAME_USER_assignsubmission_...
Owner owner_of(const fs::path& name) {
    const std::string top = *name.begin();
    const std::vector<std::string_view> parts = split(top, '_');
    for (std::size_t at = 1; at + 1 < parts.size(); ++at) {
        const bool canvas = at + 2 < parts.size() && is_all_digits(parts[at + 1]);
        if (!is_all_digits(parts[at]) || !(canvas || parts[at + 1] == "assignsubmission"))
            continue;
        const std::size_t end = canvas && at > 1 && lower_case(parts[at - 1]) == "late" ? at - 1 : at;
        return {top.substr(0, parts[end].data() - top.data() - 1), std::string(parts[at]),
                parse_number<std::uint64_t>(parts[at + 1])};
    }
    if (name.has_parent_path())
        return {top};
    const fs::path stem = name.stem();
    return {name.extension() == ".txt" && stem.has_extension() && rank_as_tests(stem) ? stem.stem() : stem};
}

fs::path without_first_part(const fs::path& name) {
    return name.native().substr(name.native().find('/') + 1);
}

// Zipping a folder wraps the class in it. A lone folder with a tests file of its own is a student's.
bool is_wrapped(const std::vector<fs::path>& names) {
    const auto is_inside = [&](const fs::path& name) {
        return name.has_parent_path() && *name.begin() == *names[0].begin() &&
               !without_first_part(name).empty();
    };
    if (!std::ranges::all_of(names, is_inside) || !owner_of(names[0]).id.empty())
        return false;
    std::set<std::string> students;
    for (const fs::path& name : names) {
        const fs::path inner = without_first_part(name);
        const Owner owner = owner_of(inner);
        if (!inner.has_parent_path() && lower_case(owner.name) == "tests" && owner.id.empty())
            return false;
        if (inner.has_parent_path() || !owner.id.empty())
            return true;
        if (rank_as_tests(inner))
            students.insert(owner.name);
    }
    return students.size() > 1;
}

std::optional<std::uint64_t> upload_of(const fs::path& name) { return owner_of(name.filename()).upload; }

// The likeliest few of one student's files, the likeliest first.
std::vector<fs::path> candidates_among(std::vector<fs::path> names) {
    std::erase_if(names, [](const fs::path& name) { return !rank_as_tests(name); });
    std::ranges::sort(names, {}, [](const fs::path& name) {
        return std::tuple(~upload_of(name).value_or(0), *rank_as_tests(name), name);
    });
    names.resize(std::min(names.size(), most_candidates));
    return names;
}

// One student's files, of which the candidates have been read.
struct OwnFiles {
    std::vector<fs::path> names;
    std::map<fs::path, NamedFile> read;

    explicit OwnFiles(const Pile& pile) : names(pile.names()) {
        const std::vector<fs::path> wanted = candidates_among(names);
        read = pile.read({wanted.begin(), wanted.end()});
    }
};

Sheet choose_sheet(const std::vector<fs::path>& names, const std::map<fs::path, NamedFile>& files,
                   const TestForm& form, bool nested);

Sheet read_candidate(const NamedFile& file, const TestForm& form, bool nested) {
    if (lower_case(file.name.extension().string()) != ".zip" || !file.problem.empty())
        return read_sheet(file, form);
    const std::string label = printable(file.name.filename().string());
    if (nested)
        return {.problem = label + " is a zip within a zip; hand in the tests themselves"};
    std::optional<OwnFiles> own;
    try {
        own.emplace(Pile(label, file.bytes));
    } catch (const Error& error) {
        return {.problem = printable(error.what())};
    }
    return choose_sheet(own->names, own->read, form, true);
}

// The one file with tests and answers in it. Of two that differ only a later upload wins: nothing is guessed.
Sheet choose_sheet(const std::vector<fs::path>& names, const std::map<fs::path, NamedFile>& files,
                   const TestForm& form, bool nested) {
    std::optional<Sheet> best;
    fs::path best_name;
    for (const fs::path& name : candidates_among(names)) {
        const bool settled = best && best->has_answers();
        if (settled &&
            (rank_as_tests(name) != rank_as_tests(best_name) || upload_of(name) != upload_of(best_name)))
            break;
        Sheet sheet = read_candidate(files.at(name), form, nested);
        if (settled && sheet.has_answers() && files.at(name).bytes != files.at(best_name).bytes)
            return {.problem =
                        fmt::format("both {} and {} hold tests; hand in one file", best->file, sheet.file)};
        if (!best || (!settled && sheet.has_answers())) {
            best = std::move(sheet);
            best_name = name;
        }
    }
    if (best)
        return std::move(*best);
    if (names.empty() || !names[0].has_filename())
        return {.problem = "no file was handed in"};
    return {.problem = fmt::format("{} is not a file of tests; save the tests as .csv or .jsonl",
                                   printable(names[0].filename().string()))};
}

// By name and number.
std::map<std::pair<std::string, std::string>, std::vector<fs::path>>
files_by_student(const std::vector<fs::path>& names) {
    std::vector<fs::path> inner = names;
    while (!inner.empty() && is_wrapped(inner))
        std::ranges::transform(inner, inner.begin(), without_first_part);
    std::map<std::pair<std::string, std::string>, std::vector<fs::path>> students;
    for (std::size_t file = 0; file < names.size(); ++file) {
        const Owner owner = owner_of(inner[file]);
        students[{printable(owner.name), owner.id}].push_back(names[file]);
    }
    return students;
}

} // namespace

std::vector<Submission> read_submissions(const fs::path& folder_or_zip, const TestForm& form, unsigned jobs) {
    if (!fs::exists(folder_or_zip))
        fail("{}: no such folder or zip", folder_or_zip.string());
    const bool folder = fs::is_directory(folder_or_zip);
    if (!folder && rank_as_tests(folder_or_zip).value_or(zip_rank) != zip_rank) {
        const Owner owner = owner_of(folder_or_zip.filename());
        return {{printable(owner.name), owner.id, read_submission(folder_or_zip, form)}};
    }
    const Pile pile = folder ? Pile(folder_or_zip) : Pile(folder_or_zip, read_file(folder_or_zip));
    const auto students = files_by_student(pile.names());
    if (students.empty())
        fail("{}: holds no submissions", folder_or_zip.string());

    std::map<std::string, std::size_t> namesakes;
    std::set<fs::path> wanted;
    for (const auto& [student, names] : students) {
        ++namesakes[student.first];
        for (const fs::path& name : candidates_among(names))
            wanted.insert(name);
    }
    std::vector<Submission> submissions;
    std::vector<const std::vector<fs::path>*> own;
    for (const auto& [student, names] : students) {
        const auto& [name, id] = student;
        submissions.push_back(
            {namesakes[name] > 1 && !id.empty() ? fmt::format("{} ({})", name, id) : name, id});
        own.push_back(&names);
    }
    const std::map<fs::path, NamedFile> files = pile.read(wanted);
    parallel_for(submissions.size(), jobs, [&](std::size_t student, unsigned) {
        submissions[student].sheet = choose_sheet(*own[student], files, form, false);
    });
    return submissions;
}

Sheet read_submission(const fs::path& file_or_folder, const TestForm& form) {
    if (!fs::exists(file_or_folder))
        fail("{}: no such file", file_or_folder.string());
    if (fs::is_directory(file_or_folder)) {
        const OwnFiles own{Pile(file_or_folder)};
        return choose_sheet(own.names, own.read, form, false);
    }
    const fs::path file = fs::canonical(file_or_folder);
    return choose_sheet({file.filename()}, Pile(file.parent_path()).read({file.filename()}), form, false);
}

} // namespace pest
