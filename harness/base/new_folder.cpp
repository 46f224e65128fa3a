#include "base/new_folder.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/host_error.hpp"

#include <algorithm>
#include <csignal>
#include <fcntl.h>
#include <map>
#include <mutex>
#include <sys/file.h>
#include <utility>
#include <vector>

namespace pest {
namespace {

constexpr std::string_view holder_prefix = ".pest-draft-";

std::mutex drafts_mutex;
std::map<std::string, std::string> kept_paths; // by draft

bool is_vacant(const fs::path& folder) {
    const auto is_holder = [](const fs::directory_entry& entry) {
        return entry.path().filename().native().starts_with(holder_prefix);
    };
    return !fs::exists(folder) ||
           (fs::is_directory(folder) && std::all_of(fs::directory_iterator(folder), {}, is_holder));
}

// No signal that can be put off comes between the moves.
void move_entries(const fs::path& from, const fs::path& to, std::error_code& error) {
    const std::vector<fs::path> entries(fs::directory_iterator(from), {});
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    std::size_t moved = 0;
    for (; moved < entries.size() && !error; ++moved)
        fs::rename(entries[moved], to / entries[moved].filename(), error);
    for (std::error_code ignored; error && --moved > 0;)
        fs::remove_all(to / entries[moved - 1].filename(), ignored);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

} // namespace

NewFolder::NewFolder(const fs::path& folder, IfFilled if_filled)
    : folder_(fs::weakly_canonical(fs::absolute(folder))) {
    if (!folder_.has_filename())
        folder_ = folder_.parent_path();
    if (!is_vacant(folder_)) {
        if (if_filled == IfFilled::refuse)
            fail("{}: exists already; name a new folder", folder.string());
        path_ = folder_;
        return;
    }
    // An empty folder is filled, not replaced: it may be a mount point, or where the user's shell stands.
    const std::string name = folder_.filename();
    const fs::path holder = (fs::exists(folder_) ? folder_ : folder_.parent_path()) /
                            fmt::format("{}{:016x}", holder_prefix, Hash().add(name).number());
    std::error_code error;
    if (fs::create_directories(holder, error); error)
        fail_because(error.value(), folder.string() + ": cannot make the folder");
    lock_ = Descriptor(open(holder.c_str(), O_RDONLY | O_CLOEXEC));
    if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        fail("{}: another pest command is making it", folder.string());
    path_ = holder / name;
    fs::remove_all(path_); // what an interrupted command left
    if (fs::create_directory(path_, error); error) {
        const int cause = error.value();
        fs::remove(holder, error);
        fail_because(cause, folder.string() + ": cannot make the folder");
    }
    holder_ = holder;
    const std::lock_guard lock(drafts_mutex);
    kept_paths[path_] = folder_;
}

NewFolder::~NewFolder() {
    std::error_code ignored;
    if (!holder_.empty())
        fs::remove_all(holder_, ignored);
}

void NewFolder::keep() {
    if (holder_.empty())
        return;
    if (!is_vacant(folder_))
        fail("{}: was filled by something else meanwhile, and is left as it is", folder_.string());
    std::error_code error;
    if (fs::exists(folder_))
        move_entries(path_, folder_, error);
    else
        fs::rename(path_, folder_, error);
    if (error)
        fail_because(error.value(), folder_.string() + ": cannot make the folder");
    fs::remove_all(std::exchange(holder_, {}), error);
    path_ = folder_;
}

std::string with_kept_paths(std::string text) {
    const std::lock_guard lock(drafts_mutex);
    for (const auto& [draft, kept] : kept_paths)
        for (std::size_t at = text.find(draft); at != text.npos; at = text.find(draft, at + kept.size()))
            text.replace(at, draft.size(), kept);
    return text;
}

} // namespace pest
