#include "study/result_folder.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "study/manifest.hpp"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>

namespace pest {
namespace {

// Locks are on bytes of this file, which also works over NFS: 0 guards the manifest, and k shard k.
constexpr const char* lock_name = ".lock";
constexpr std::size_t submission_byte = Shard::max_count + 1;
constexpr const char* journals_name = "progress";
constexpr const char* shards_name = "shards";

std::string shard_file_name(Shard shard) { return fmt::format("{}-of-{}.txt", shard.index, shard.count); }

std::optional<Shard> shard_of_file(const fs::path& file) {
    const std::string stem = file.stem();
    const std::vector<std::string_view> parts = split(stem, '-');
    const Shard shard{parse_number<std::size_t>(parts.front()).value_or(0),
                      parse_number<std::size_t>(parts.back()).value_or(0)};
    const bool good = shard.index > 0 && shard.index <= shard.count && shard.count <= Shard::max_count;
    return good && file.filename() == shard_file_name(shard) ? std::optional(shard) : std::nullopt;
}

// In name order; none if there is no such folder.
std::vector<fs::path> result_entries(const fs::path& folder) {
    std::error_code absent;
    std::vector<fs::path> entries(fs::directory_iterator(folder, absent), {});
    std::sort(entries.begin(), entries.end());
    return entries;
}

// What write_file leaves behind when it is killed.
bool is_draft(const fs::path& file) {
    return file.filename().string().starts_with(".pest-") && file.extension() == ".draft";
}

void flush_to_disk(const fs::path& path) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (file.get() < 0 || (fsync(file.get()) != 0 && errno != EINVAL))
        fail("{}: cannot write: {}", path.string(), std::strerror(errno));
}

// On the disk before it has its name, so that not even a power cut leaves a part of it.
void write_result(const fs::path& file, std::string_view bytes) {
    const fs::path draft = file.parent_path() / (".pest-" + file.filename().string() + ".draft");
    write_file(draft, bytes);
    flush_to_disk(draft);
    if (rename(draft.c_str(), file.c_str()) != 0)
        fail("{}: cannot write: {}", file.string(), std::strerror(errno));
    flush_to_disk(file.parent_path());
}

void make_result_folder(const fs::path& folder) {
    std::error_code cause;
    fs::create_directories(folder, cause);
    if (cause)
        fail("{}: cannot make a folder: {}", folder.string(), cause.message());
}

Records read_shard(const fs::path& file, Shard shard, const Manifest& manifest) {
    Records records = parse_records(read_file(file), study_id(manifest));
    const std::vector<RecordKey> keys = keys_of(manifest, shard);
    if (!std::equal(keys.begin(), keys.end(), records.begin(), records.end(),
                    [](const RecordKey& key, const auto& record) { return key == record.first; }))
        fail("{}: this is not shard {}/{} of this study: it is from another plan, renamed or damaged; move "
             "it away "
             "and run that shard again",
             file.string(), shard.index, shard.count);
    return records;
}

} // namespace

std::optional<Manifest> stored_manifest(const fs::path& folder) {
    // Listed first, since another process may be starting the same study.
    std::vector<fs::path> entries = result_entries(folder);
    if (is_result_folder(folder))
        return read_manifest(folder);
    std::erase_if(entries,
                  [](const fs::path& entry) { return entry.filename() == lock_name || is_draft(entry); });
    if (!entries.empty())
        fail("{}: holds other files, such as {}; give --out a new or empty folder", folder.string(),
             entries[0].filename().string());
    return std::nullopt;
}

void require_same_study(const fs::path& folder, const Manifest& stored, const Manifest& wanted) {
    if (const std::string difference = manifest_difference(stored, wanted); !difference.empty())
        fail("{}: holds the results of another plan ({}); it is left as it is, so give --out a new folder",
             folder.string(), difference);
}

ResultFolder::ResultFolder(const fs::path& path, Manifest manifest)
    : path_(path), manifest_(std::move(manifest)), id_(study_id(manifest_)) {
    if (const std::optional<Manifest> stored = stored_manifest(path_))
        require_same_study(path_, *stored, manifest_);
    make_result_folder(path_);
    lock_ = Descriptor(open((path_ / lock_name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (lock_.get() < 0)
        fail("{}: cannot write: {}", path_.string(), std::strerror(errno));
    lock(0, 1, true);
    if (const std::optional<Manifest> stored = stored_manifest(path_))
        require_same_study(path_, *stored, manifest_);
    else
        write_result(path_ / manifest_name, manifest_text(manifest_));
    struct flock release{.l_type = F_UNLCK, .l_whence = SEEK_SET, .l_start = 0, .l_len = 1};
    fcntl(lock_.get(), F_SETLK, &release);
}

void ResultFolder::lock(std::size_t first, std::size_t count, bool wait) {
    struct flock range{.l_type = F_WRLCK,
                       .l_whence = SEEK_SET,
                       .l_start = static_cast<off_t>(first),
                       .l_len = static_cast<off_t>(count)};
    if (fcntl(lock_.get(), wait ? F_SETLKW : F_SETLK, &range) == 0)
        return;
    if (errno == EAGAIN || errno == EACCES)
        fail("{}: another pest is at work on this; let it finish, or add --wait", path_.string());
    fail("{}: cannot lock: {}; put the results on a file system that has locks", path_.string(),
         std::strerror(errno));
}

void ResultFolder::claim_all(bool wait) { lock(1, submission_byte, wait); }
void ResultFolder::claim(Shard shard, bool wait) { lock(shard.index, 1, wait); }
void ResultFolder::claim_submission(bool wait) { lock(submission_byte, 1, wait); }

bool ResultFolder::finished() const {
    return fs::exists(path_ / trials_name) && fs::exists(path_ / faults_name);
}

bool ResultFolder::finished(Shard shard) const {
    const fs::path file = path_ / shards_name / shard_file_name(shard);
    if (!fs::exists(file))
        return false;
    read_shard(file, shard, manifest_);
    return true;
}

Records ResultFolder::saved(Shard shard) const {
    Records records;
    for (const Shard source : {shard, Shard{}})
        if (const fs::path file = path_ / journals_name / shard_file_name(source); fs::exists(file))
            records.merge(parse_records(read_file(file), id_));
    return records;
}

Records ResultFolder::saved() const {
    Records records;
    for (const char* folder : {shards_name, journals_name})
        for (const fs::path& file : result_entries(path_ / folder))
            if (shard_of_file(file))
                records.merge(parse_records(read_file(file), id_));
    return records;
}

Journal ResultFolder::journal(Shard shard) const {
    make_result_folder(path_ / journals_name);
    return {path_ / journals_name / shard_file_name(shard), id_};
}

void ResultFolder::finish(Shard shard, const Records& records) {
    Records own;
    for (const RecordKey& key : keys_of(manifest_, shard))
        own.emplace(key, records.at(key));
    write_result(path_ / shards_name / shard_file_name(shard), format_records(own, id_));
    std::error_code ignored;
    fs::remove(path_ / journals_name / shard_file_name(shard), ignored);
}

void ResultFolder::finish(const Records& records) {
    const Study study = assemble_study(manifest_, records);
    if (!fs::exists(path_ / faults_name))
        write_result(path_ / faults_name, faults_csv(study));
    if (!fs::exists(path_ / trials_name))
        write_result(path_ / trials_name, trials_csv(study));
}

void ResultFolder::tidy() {
    std::error_code ignored;
    for (const fs::path& file : result_entries(path_ / journals_name))
        if (shard_of_file(file))
            fs::remove(file, ignored);
    rmdir((path_ / journals_name).c_str());
    for (const fs::path& folder : {path_, path_ / shards_name, path_ / "latex"})
        for (const fs::path& file : result_entries(folder))
            if (is_draft(file))
                fs::remove(file, ignored);
}

Records gather_shards(const std::vector<fs::path>& folders, const Manifest& manifest) {
    std::map<std::size_t, std::map<std::size_t, Records>> splits; // by count, then by index
    for (const fs::path& folder : folders)
        for (const fs::path& file : result_entries(folder / shards_name))
            if (const std::optional<Shard> shard = shard_of_file(file)) {
                const Records records = read_shard(file, *shard, manifest);
                if (splits[shard->count].try_emplace(shard->index, records).first->second != records)
                    fail("{}: another folder has shard {}/{} with other results; merge only one of them",
                         file.string(), shard->index, shard->count);
            }
    std::vector<std::string> gaps;
    for (auto& [count, shards] : splits) {
        if (shards.size() == count) {
            Records records;
            for (auto& [index, part] : shards)
                records.merge(part);
            return records;
        }
        constexpr std::size_t most_named = 12;
        std::vector<std::string> missing;
        for (std::size_t index = 1; index <= count && missing.size() < most_named; ++index)
            if (!shards.contains(index))
                missing.push_back(fmt::format("{}/{}", index, count));
        gaps.push_back(fmt::format("{} missing ({}{})",
                                   counted(count - shards.size(), "shard is", "shards are"),
                                   join(missing, ", "), count - shards.size() > most_named ? ", ..." : ""));
    }
    if (gaps.empty())
        fail("{}: no shard has finished; run pest compare with --shard K/N for each K", folders[0].string());
    fail("{}: {}{}; run them with --shard, or name their folders too", folders[0].string(),
         gaps.size() > 1 ? "the shards are of different splits, and none is whole: " : "",
         join(gaps, ", or "));
}

void merge_shards(const std::vector<fs::path>& folders, const fs::path& out) {
    const Manifest manifest = read_manifest(folders[0]);
    for (const fs::path& folder : folders)
        if (const std::string difference = manifest_difference(read_manifest(folder), manifest);
            !difference.empty())
            fail("{}: its shards do not match those of {} ({}); run every shard with one plan",
                 folder.string(), folders[0].string(), difference);
    const Records records = gather_shards(folders, manifest);
    ResultFolder merged(out, manifest);
    merged.claim_all(false);
    merged.finish(records);
    merged.tidy();
}

} // namespace pest
