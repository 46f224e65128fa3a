// Brings a workspace up to date with the user's files.
//
// The user's own objects show through the overlay, so each source is copied over itself with a new date,
// which makes any build tool compile it again. Edits are passed on in the same way.
#include "base/hash.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"
#include "compile/cache.hpp"
#include "project/workspace.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <fstream>

namespace pest {
namespace {

constexpr std::uintmax_t most_hashed_bytes = 16U << 20U;

struct FileState {
    std::string stamp; // its size and date
    std::string hash;
};
using FileStates = std::map<std::string, FileState>;

bool is_build_product(const fs::path& file) {
    std::string start(4, '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    return start == "\177ELF" || start == "!<ar";
}

// Only those files are read whose stamp has changed.
FileStates states_of_files(const Project& project, const std::vector<fs::path>& layers,
                           const FileStates& before) {
    const fs::path cache = fs::canonical(cache_folder());
    const fs::path& generated = project.code.generated;
    FileStates states;
    for (const fs::path& layer : layers)
        for (auto entry =
                 fs::recursive_directory_iterator(layer, fs::directory_options::skip_permission_denied);
             entry != fs::recursive_directory_iterator(); ++entry) {
            const fs::path& path = entry->path();
            const std::string name = path.filename();
            if (name == ".git" || name == ".cache" || path == cache ||
                path == project.cmake_build / "Testing")
                entry.disable_recursion_pending();
            const bool made = !generated.empty() && is_within(path, generated);
            if (entry->is_symlink() || !entry->is_regular_file() || name.starts_with('.') ||
                path.native().find('\n') != std::string::npos ||
                std::ranges::count(project.outputs, path) > 0 ||
                (made && !is_compiled_source(path) && name != "CMakeCache.txt"))
                continue;
            FileState& state = states[path];
            state.stamp =
                fmt::format("{}@{}", entry->file_size(), entry->last_write_time().time_since_epoch().count());
            if (const auto known = before.find(path);
                known != before.end() && known->second.stamp == state.stamp)
                state.hash = known->second.hash;
            else if (entry->file_size() > most_hashed_bytes || !std::ifstream(path))
                state.hash = state.stamp;
            else
                state.hash = Hash().add(read_file(path)).hex();
        }
    return states;
}

// The first line is the generation and the hash of PEST's tools; each other is a stamp, a hash and a path.
struct Manifest {
    std::uint64_t generation = 0;
    std::string tools;
    FileStates files;
};

Manifest read_manifest(const fs::path& file) {
    Manifest manifest;
    std::ifstream lines(file);
    lines >> manifest.generation >> manifest.tools;
    FileState state;
    for (std::string path; lines >> state.stamp >> state.hash && std::getline(lines.ignore(), path);)
        manifest.files[path] = state;
    return manifest;
}

void write_manifest(const fs::path& file, const Manifest& manifest) {
    std::string text = fmt::format("{} {}\n", manifest.generation, manifest.tools);
    for (const auto& [path, state] : manifest.files)
        text += fmt::format("{} {} {}\n", state.stamp, state.hash, path);
    write_file(file, text);
}

std::string hash_of_tools() {
    Hash hash = Hash().add(tool_path("").native()).add(content_hash(clang_path()));
    for (const char* tool : {"metamutant.so", "steps_pass.so", "light_pass.so", "project_module.o",
                             "libpest-project.so", "../../libexec/pest-cc"})
        hash.add(content_hash(tool_path(tool)));
    for (const char* variable : {"CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS"})
        hash.add(std::getenv(variable) != nullptr ? std::getenv(variable) : "");
    return hash.hex();
}

// A build may leave folders that even their owner cannot enter, and so does an overlay.
void remove_tree(const fs::path& path) {
    if (fs::is_directory(fs::symlink_status(path))) {
        fs::permissions(path, fs::perms::owner_all, fs::perm_options::add);
        for (const auto& entry : fs::directory_iterator(path))
            remove_tree(entry.path());
    }
    fs::remove(path);
}

} // namespace

void Workspace::remove_idle_workspaces() const {
    const auto long_ago = fs::file_time_type::clock::now() - std::chrono::days(14);
    for (const auto& other : fs::directory_iterator(folder_.parent_path())) {
        std::error_code missing;
        if (fs::last_write_time(other.path() / own_code_file, missing) < long_ago && !missing)
            remove_tree(other);
    }
}

void Workspace::clear_layers() const {
    for (const char* part : {"upper", "work", refusals_folder})
        remove_tree(folder_ / part);
    fs::create_directories(folder_ / refusals_folder);
    for (std::size_t layer = 0; layer < layers_.size(); ++layer)
        for (const char* part : {"upper", "work"})
            fs::create_directories(folder_ / part / std::to_string(layer));
}

void Workspace::renew_source(const fs::path& source) const {
    const fs::path copy = upper_path(source);
    std::error_code ignored; // the build will say so if it needs a file that cannot be read
    fs::create_directories(copy.parent_path(), ignored);
    fs::remove(copy, ignored);
    fs::copy_file(source, copy, ignored);
    fs::last_write_time(copy, fs::file_time_type::clock::now(), ignored);
}

void Workspace::take_changes(bool afresh) {
    const fs::path file = folder_ / "manifest";
    const Manifest before = read_manifest(file);
    Manifest now{before.generation, hash_of_tools(), states_of_files(project_, layers_, before.files)};
    write_file(folder_ / tools_file, now.tools);
    bool tests_may_differ = now.tools != before.tools;
    std::vector<fs::path> edited;
    for (const auto& [path, state] : now.files) {
        const auto known = before.files.find(path);
        if (is_source_or_header(path))
            source_hashes_[path] = state.hash;
        if (known != before.files.end() && known->second.hash == state.hash)
            continue;
        const bool remade = !built_file(path).empty() && fs::path(path).filename() != "CMakeCache.txt";
        if (is_source_or_header(path))
            edited.emplace_back(path);
        else if (known != before.files.end() && !remade)
            tests_may_differ = true;
        else // the build would take a new program of the user's own for up to date
            afresh = afresh || remade != is_build_product(path);
    }
    for (const auto& [path, state] : before.files)
        if (!now.files.contains(path) && std::ranges::count(project_.outputs, fs::path(path)) == 0) {
            afresh = afresh || is_source_or_header(path);
            tests_may_differ = tests_may_differ || (!is_source_or_header(path) && built_file(path).empty());
        }
    now.generation += tests_may_differ ? 1 : 0;
    generation_ = now.generation;

    if (afresh || tests_may_differ) {
        write_manifest(file, {now.generation}); // so that a run which is stopped here leaves it to the next
        clear_layers();
        edited.clear();
        for (const auto& [path, state] : now.files)
            if (is_compiled_source(path))
                edited.emplace_back(path);
    }
    for (const fs::path& source : edited)
        renew_source(source);
    write_manifest(file, now);
}

} // namespace pest
