#include "compile/cache.hpp"

#include "base/error.hpp"
#include "base/installation.hpp"

#include <ctime>
#include <mutex>
#include <sys/stat.h>
#include <unordered_map>

// An entry is KEY/HASH-OF-NEEDS/, whose file `needs` has a line "HASH PATH" for each file it depends on.
namespace pest {
namespace {

constexpr std::size_t hash_digits = 32;

std::string present_hash(const fs::path& file) {
    std::error_code ignored;
    return (fs::is_regular_file(file, ignored) ? Hash().add(read_file(file)) : Hash()).hex();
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

bool up_to_date(const fs::path& entry) {
    std::error_code ignored;
    if (!fs::exists(entry / "needs", ignored))
        return false;
    const std::string needs = read_file(entry / "needs");
    for (std::size_t line = 0, end = 0; (end = needs.find('\n', line)) != needs.npos; line = end + 1) {
        const std::size_t path = line + hash_digits + 1;
        if (path > end || needs.compare(line, hash_digits, needed_hash(needs.substr(path, end - path))) != 0)
            return false;
    }
    return true;
}

bool changed_since(const fs::path& file, timespec start) {
    struct stat status{};
    return stat(file.c_str(), &status) == 0 &&
           std::pair(status.st_ctim.tv_sec, status.st_ctim.tv_nsec) > std::pair(start.tv_sec, start.tv_nsec);
}

// Drafts of runs that were killed.
void remove_stale_drafts(const fs::path& drafts) {
    std::error_code ignored;
    const auto yesterday = fs::file_time_type::clock::now() - std::chrono::hours(24);
    for (const auto& draft : fs::directory_iterator(drafts, ignored))
        if (draft.last_write_time(ignored) < yesterday)
            fs::remove_all(draft, ignored);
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
    const fs::path shelf = cache_folder() / key.hex().insert(2, "/");
    const auto find_entry = [&] {
        std::error_code ignored;
        for (const auto& entry : fs::directory_iterator(shelf, ignored))
            if (up_to_date(entry))
                return entry.path();
        return fs::path();
    };
    if (fs::path entry = find_entry(); !entry.empty())
        return entry;

    // Threads that want the same entry wait for the first, and do not each make it.
    static std::mutex table;
    static std::unordered_map<std::uint64_t, std::recursive_mutex> makers;
    const std::lock_guard making((std::lock_guard(table), makers[key.number()]));
    if (fs::path entry = find_entry(); !entry.empty())
        return entry;

    static std::once_flag swept;
    std::call_once(swept, remove_stale_drafts, cache_folder() / "drafts");
    const TemporaryFolder draft(cache_folder() / "drafts");
    timespec start{};
    clock_gettime(CLOCK_REALTIME, &start);
    std::string needs;
    for (const fs::path& file : make(draft.path())) {
        // Nobody knows which content of a file edited meanwhile was read, so no content will match.
        const std::string hash = needed_hash(file);
        const bool doubtful = changed_since(file, start);
        needs += (doubtful ? Hash().add(draft.path().string()).hex() : hash) + ' ' + file.string() + '\n';
    }
    write_file(draft.path() / "needs", needs);

    fs::path entry = shelf / Hash().add(needs).hex();
    std::error_code error;
    fs::permissions(draft.path(), fs::perms(0755), error);
    fs::create_directories(shelf, error);
    fs::rename(draft.path(), entry, error);
    if (error && !fs::exists(entry / "needs")) // otherwise another run made it first
        fail("{}: cannot write: {}; PEST_CACHE moves the cache", entry.string(), error.message());
    return entry;
}

Hash key_of_objects(const std::vector<fs::path>& tools, const std::vector<fs::path>& objects,
                    const std::vector<std::string>& flags) {
    Hash key;
    for (const fs::path& tool : tools)
        key.add(content_hash(tool));
    for (const fs::path& object : objects)
        key.add(read_file(object));
    for (const std::string& flag : flags)
        key.add(flag);
    return key;
}

} // namespace pest
