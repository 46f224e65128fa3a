#include "compile/cache_space.hpp"

#include "base/host_error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

// The file `pest-usage` holds the number of bytes in all entries. Its bytes also serve as locks: one for that
// number, and one for each group of keys, shared by the commands that use them and exclusive while one is
// removed. Where the file system has no locks, nothing is removed.
namespace pest {
namespace {

constexpr std::size_t fan_out_digits = 2; // an entry is KE/Y.../ENTRY
constexpr std::size_t key_digits = 32;
constexpr std::size_t group_digits = 5;
constexpr off_t count_lock = 0;

off_t group_lock(const std::string& key) { return 1 + std::stol(key.substr(0, group_digits), nullptr, 16); }

// An `offset` of -1 stands for the whole file.
bool lock_byte(const Descriptor& file, int command, short type, off_t offset) {
    struct flock range{
        .l_type = type, .l_whence = SEEK_SET, .l_start = std::max<off_t>(offset, 0), .l_len = offset >= 0};
    return TEMP_FAILURE_RETRY(fcntl(file.get(), command, &range)) == 0;
}

std::vector<fs::path> entries_of(const fs::path& folder) {
    std::vector<fs::path> entries;
    std::error_code gone;
    for (fs::directory_iterator entry(folder, gone); entry != end(entry); entry.increment(gone))
        entries.push_back(*entry);
    return entries;
}

// Only these can be the cache's, whatever else the user keeps in its folder.
std::vector<fs::path> hex_folders(const fs::path& parent, std::size_t digits) {
    std::vector<fs::path> folders = entries_of(parent);
    std::erase_if(folders, [&](const fs::path& folder) {
        const std::string name = folder.filename();
        return name.size() != digits || name.find_first_not_of("0123456789abcdef") != name.npos;
    });
    return folders;
}

std::uint64_t bytes_on_disk(const fs::path& path) {
    constexpr std::uint64_t block_bytes = 512;
    struct stat status{};
    if (lstat(path.c_str(), &status) != 0)
        return 0;
    std::uint64_t bytes = std::max<std::uint64_t>(status.st_size, status.st_blocks * block_bytes);
    if (S_ISDIR(status.st_mode))
        for (const fs::path& part : entries_of(path))
            bytes += bytes_on_disk(part);
    return bytes;
}

// With the folder of its key, which seldom holds another.
std::uint64_t entry_bytes(const fs::path& entry) {
    constexpr std::uint64_t folder_bytes = 4096;
    return bytes_on_disk(entry) + folder_bytes;
}

struct StoredEntry {
    fs::path path;
    std::string key;
    fs::file_time_type last_use;
    std::uint64_t bytes;
};

std::vector<StoredEntry> stored_entries(const fs::path& cache) {
    std::vector<StoredEntry> entries;
    std::error_code gone;
    for (const fs::path& fan : hex_folders(cache, fan_out_digits))
        for (const fs::path& shelf : hex_folders(fan, key_digits - fan_out_digits))
            for (const fs::path& entry : hex_folders(shelf, key_digits))
                entries.push_back({entry, fan.filename().string() + shelf.filename().string(),
                                   fs::last_write_time(entry, gone), entry_bytes(entry)});
    return entries;
}

// Those of commands that were killed.
void remove_stale_drafts(const fs::path& drafts) {
    std::error_code ignored;
    const auto yesterday = fs::file_time_type::clock::now() - std::chrono::hours(24);
    for (const fs::path& draft : entries_of(drafts))
        if (draft.filename().native().starts_with("pest-") && fs::last_write_time(draft, ignored) < yesterday)
            fs::remove_all(draft, ignored);
}

} // namespace

CacheSpace::CacheSpace(fs::path folder, std::uint64_t most_bytes)
    : folder_(std::move(folder)), most_bytes_(most_bytes) {
    std::error_code ignored; // a cache that cannot be written may still have all that is needed
    fs::create_directories(folder_, ignored);
    usage_ = Descriptor(open((folder_ / "pest-usage").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (usage_.get() < 0)
        usage_ = Descriptor(open((folder_ / "pest-usage").c_str(), O_RDONLY | O_CLOEXEC));
    remove_stale_drafts(folder_ / "drafts");
}

CacheSpace::~CacheSpace() {
    lock_byte(usage_, F_OFD_SETLK, F_UNLCK, -1);
    if (lock_byte(usage_, F_OFD_SETLKW, F_WRLCK, count_lock) &&
        counted_bytes().value_or(UINT64_MAX) > most_bytes_)
        trim();
    lock_byte(usage_, F_OFD_SETLK, F_UNLCK, -1);
}

fs::path CacheSpace::hold(const Hash& key) {
    std::string name = key.hex();
    lock_byte(usage_, F_OFD_SETLKW, F_RDLCK, group_lock(name));
    return folder_ / name.insert(fan_out_digits, "/");
}

void CacheSpace::count_new_entry(const fs::path& entry) {
    const std::uint64_t added = entry_bytes(entry);
    const std::lock_guard lock(counting_);
    lock_byte(usage_, F_OFD_SETLKW, F_WRLCK, count_lock);
    if (const std::optional<std::uint64_t> bytes = counted_bytes())
        set_counted_bytes(*bytes + added);
    lock_byte(usage_, F_OFD_SETLK, F_UNLCK, count_lock);
}

std::optional<std::uint64_t> CacheSpace::counted_bytes() const {
    std::string text(key_digits, ' ');
    text.resize(std::max<ssize_t>(0, pread(usage_.get(), text.data(), text.size(), 0)));
    return parse_number<std::uint64_t>(text);
}

void CacheSpace::set_counted_bytes(std::uint64_t bytes) const {
    const std::string text = fmt::format("{:<{}}\n", bytes, key_digits - 1);
    // If this fails, the file is still empty, and the next command counts for itself.
    std::ignore = pwrite(usage_.get(), text.data(), text.size(), 0);
}

void CacheSpace::trim() const {
    std::vector<StoredEntry> entries = stored_entries(folder_);
    std::uint64_t bytes = 0;
    for (const StoredEntry& entry : entries)
        bytes += entry.bytes;
    // Some room is left, so that the next commands need not list the whole cache again.
    const std::uint64_t wanted = bytes > most_bytes_ ? most_bytes_ / 5 * 4 : bytes;
    std::ranges::sort(entries, {}, &StoredEntry::last_use);
    for (const StoredEntry& entry : entries) {
        if (bytes <= wanted || !lock_byte(usage_, F_OFD_SETLK, F_WRLCK, group_lock(entry.key)))
            continue;
        std::error_code error;
        if (fs::remove_all(entry.path, error); !error)
            bytes -= entry.bytes;
        fs::remove(entry.path.parent_path(), error); // if it is empty
        lock_byte(usage_, F_OFD_SETLK, F_UNLCK, group_lock(entry.key));
    }
    set_counted_bytes(bytes);
}

std::uint64_t cache_size_limit() {
    const char* const variable = std::getenv("PEST_CACHE_SIZE");
    const std::string text = lower_case(trim(variable != nullptr && *variable != '\0' ? variable : "2G"));
    const std::size_t unit = std::min(text.find_first_of("mg"), text.size());
    const std::optional<double> number = parse_number<double>(text.substr(0, unit));
    constexpr double most_number = 1e9;
    const std::string after_unit = text.substr(std::min(unit + 1, text.size()));
    if (!number || !(*number >= 0 && *number < most_number) || (unit == text.size() && *number != 0) ||
        !(after_unit.empty() || after_unit == "b" || after_unit == "ib"))
        throw HostError(fmt::format("PEST_CACHE_SIZE is \"{}\"; give a size such as 500M or 4G",
                                    printable(variable != nullptr ? variable : "")));
    return static_cast<std::uint64_t>(*number * (text[unit] == 'g' ? 0x1p30 : 0x1p20));
}

} // namespace pest
