#include "compile/cache.hpp"

#include "base/error.hpp"
#include "base/host_error.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"
#include "compile/cache_space.hpp"

#include <algorithm>
#include <ctime>
#include <fcntl.h>
#include <mutex>
#include <sys/stat.h>
#include <unistd.h>
#include <unordered_map>

// An entry is KEY/HASH-OF-CONTENTS/. Its file `contents` has a line "HASH PATH" for each file that it depends
// on, by absolute path, and for each of its own, by relative path.
namespace pest {
namespace {

constexpr std::size_t hash_digits = 32;

std::string present_hash(const fs::path& file) {
    std::error_code ignored;
    try {
        return (fs::is_regular_file(file, ignored) ? Hash().add(read_file(file)) : Hash()).hex();
    } catch (const Error&) {
        return Hash().hex(); // as good as absent
    }
}

const std::string& remembered_hash(const std::string& file) {
    static std::mutex mutex;
    static std::unordered_map<std::string, std::string> hashes;
    const std::lock_guard lock(mutex);
    const auto known = hashes.find(file);
    return (known != hashes.end() ? known : hashes.emplace(file, present_hash(file)).first)->second;
}

std::string needed_hash(const std::string& file) {
    return file.starts_with("/usr/") ? remembered_hash(file) : present_hash(file);
}

// A program that may no longer be run is damaged too.
std::string own_hash(const fs::path& file) {
    return Hash().add(present_hash(file)).add(access(file.c_str(), X_OK) == 0 ? 1 : 0).hex();
}

bool is_current_and_whole(const fs::path& entry) {
    if (present_hash(entry / "contents") != entry.filename())
        return false;
    const std::string contents = read_file(entry / "contents");
    return std::ranges::all_of(split_lines(contents), [&](std::string_view line) {
        const std::string path(line.substr(std::min(line.size(), hash_digits + 1)));
        return line.starts_with(path.starts_with('/') ? needed_hash(path) : own_hash(entry / path));
    });
}

// Empty if there is none.
fs::path find_entry(const fs::path& shelf) {
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(shelf, ignored)) {
        if (is_current_and_whole(entry)) {
            utimensat(AT_FDCWD, entry.path().c_str(), nullptr, 0); // its last use
            return entry.path();
        }
    }
    return {};
}

bool changed_since(const fs::path& file, timespec start) {
    struct stat status{};
    return stat(file.c_str(), &status) == 0 &&
           std::pair(status.st_ctim.tv_sec, status.st_ctim.tv_nsec) > std::pair(start.tv_sec, start.tv_nsec);
}

std::vector<fs::path> sorted_files(const fs::path& folder) {
    std::vector<fs::path> files(fs::directory_iterator(folder), {});
    std::ranges::sort(files);
    return files;
}

// Returns the entry's name.
std::string fill_draft(const fs::path& draft, const Maker& make) {
    timespec start{};
    clock_gettime(CLOCK_REALTIME, &start);
    std::string contents;
    for (const fs::path& file : make(draft)) {
        // Nobody knows which content of a file edited meanwhile was read, so no content will match.
        const std::string hash = needed_hash(file);
        const bool doubtful = changed_since(file, start);
        contents += fmt::format("{} {}\n", doubtful ? Hash().add(draft.string()).hex() : hash,
                                fs::absolute(file).string());
    }
    for (const fs::path& file : sorted_files(draft))
        contents += fmt::format("{} {}\n", own_hash(file), file.filename().string());
    write_file(draft / "contents", contents);
    return Hash().add(contents).hex();
}

// Whether the entry is new. If it is there already, it is damaged or another command has just made it. Its
// name says that it should have the draft's very bytes, so each file is replaced, and never missing to a
// reader.
bool store_draft(const fs::path& draft, const fs::path& entry) {
    std::error_code error;
    fs::permissions(draft, fs::perms(0755), error);
    fs::create_directories(entry.parent_path(), error);
    if (fs::rename(draft, entry, error); !error)
        return true;
    if (fs::is_directory(entry) && is_current_and_whole(entry))
        return false;
    if (fs::is_directory(entry))
        for (const fs::path& file : sorted_files(draft))
            if (fs::rename(file, entry / file.filename(), error); error)
                break;
    if (error)
        throw HostError(fmt::format("{}: cannot write: {}", entry.string(), error.message()));
    return false;
}

[[noreturn]] void fail_purged() {
    throw HostError(fmt::format("{}: files of the cache were removed while in use; run the command again",
                                cache_folder().string()));
}

fs::path make_entry(CacheSpace& space, const fs::path& shelf, const Maker& make) {
    const TemporaryFolder draft(cache_folder() / "drafts");
    fs::path entry;
    try {
        entry = shelf / fill_draft(draft.path(), make);
    } catch (const Error&) {
        if (!fs::exists(draft.path()))
            fail_purged();
        throw;
    }
    if (store_draft(draft.path(), entry))
        space.count_new_entry(entry);
    return entry;
}

} // namespace

const std::string& content_hash(const fs::path& file) { return remembered_hash(file); }

std::vector<fs::path> prerequisites(std::string_view rule) {
    if (const std::size_t gap = rule.find("\n\n"); gap != rule.npos)
        rule = rule.substr(0, gap + 1);
    std::vector<std::string> names(1);
    for (std::size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
        const std::string_view pair = rule.substr(at, 2);
        if (pair == "\\ " || pair == "\\#" || pair == "$$")
            names.back() += rule[++at];
        else if (rule[at] != ' ' && rule[at] != '\n' && pair != "\\\n")
            names.back() += rule[at];
        else if (!names.back().empty())
            names.emplace_back();
    }
    names.pop_back();
    return {names.begin(), names.end()};
}

fs::path cached(const Hash& key, const Maker& make) {
    static CacheSpace space(cache_folder(), cache_size_limit());
    const fs::path shelf = space.hold(key);
    if (fs::path entry = find_entry(shelf); !entry.empty())
        return entry;

    // Threads that want the same entry wait for the first, and do not each make it.
    static std::mutex table;
    static std::unordered_map<std::uint64_t, std::recursive_mutex> makers;
    std::unique_lock looking_up(table);
    std::recursive_mutex& maker = makers[key.number()];
    looking_up.unlock();
    const std::lock_guard making(maker);
    if (fs::path entry = find_entry(shelf); !entry.empty())
        return entry;
    try {
        return make_entry(space, shelf, make);
    } catch (const HostError& error) {
        constexpr std::string_view way_out = "; PEST_CACHE moves the cache";
        const std::string_view message = error.what();
        if (message.find(cache_folder().native()) == message.npos || message.ends_with(way_out))
            throw;
        throw HostError(fmt::format("{}{}", message, way_out));
    }
}

void require_cached(const std::vector<fs::path>& files) {
    if (!std::ranges::all_of(files, [](const fs::path& file) { return fs::exists(file); }))
        fail_purged();
}

Hash key_of_objects(const std::vector<fs::path>& tools, const std::vector<fs::path>& objects,
                    const std::vector<std::string>& flags) {
    Hash key;
    for (const fs::path& tool : tools)
        key.add(content_hash(tool));
    for (const fs::path& object : objects)
        key.add(object.native().starts_with(tool_path("").native()) ? content_hash(object)
                                                                    : present_hash(object));
    for (const std::string& flag : flags)
        key.add(flag);
    require_cached(objects);
    return key;
}

} // namespace pest
