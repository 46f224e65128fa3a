// The one place that writes a result folder. It may be stopped at any instant, and replaces no result.
#pragma once

#include "study/records.hpp"

namespace pest {

// The manifest in `folder`, or none if a study can begin there. Any other folder is an Error.
std::optional<Manifest> stored_manifest(const fs::path& folder);

// Throws an Error that names the difference, if `stored`, which is in `folder`, is of another study.
void require_same_study(const fs::path& folder, const Manifest& stored, const Manifest& wanted);

class ResultFolder {
  public:
    // Makes the folder, or checks that it holds this very study.
    ResultFolder(const fs::path& path, Manifest manifest);

    const fs::path& path() const { return path_; }
    const Manifest& manifest() const { return manifest_; }
    const std::string& id() const { return id_; }

    // Each keeps other processes off that part for the life of this object. If one is at work there already,
    // it waits or throws an Error.
    void claim_all(bool wait);
    void claim(Shard shard, bool wait);
    void claim_submission(bool wait);

    bool finished() const;
    bool finished(Shard shard) const;

    Records saved(Shard shard) const; // by earlier attempts at this shard
    Records saved() const;            // by anything
    Journal journal(Shard shard) const;

    // `records` has all the keys of the shard, or of the study.
    void finish(Shard shard, const Records& records);
    void finish(const Records& records);
    void tidy(); // once it is finished and all claimed: removes PEST's own journals and drafts

  private:
    void lock(std::size_t first, std::size_t count, bool wait);

    fs::path path_;
    Manifest manifest_;
    std::string id_;
    Descriptor lock_;
};

// Makes `out` the finished study whose shards are in `folders`. Missing or mismatched shards are an Error.
void merge_shards(const std::vector<fs::path>& folders, const fs::path& out);

// The whole study's records from the shards of `manifest` that are in `folders`.
Records gather_shards(const std::vector<fs::path>& folders, const Manifest& manifest);

} // namespace pest
