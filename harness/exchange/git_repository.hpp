// Reads a repository's history through the git program. Nothing here writes to the repository.
#pragma once

#include "base/files.hpp"

#include <map>
#include <optional>
#include <vector>

namespace pest {

struct Commit {
    std::string id;
    std::string message;

    std::string short_id() const { return id.substr(0, 10); }
    std::string subject() const; // printable
};

// The ids of a file's contents before and after a commit.
struct FileChange {
    std::string before;
    std::string after;
};

class GitRepository {
  public:
    // `version` is a branch, a tag or a commit. The folder may be a bare repository.
    GitRepository(const fs::path& folder, const std::string& version);

    const fs::path& folder() const { return folder_; } // canonical
    const std::string& version_id() const { return version_id_; }
    bool is_shallow() const;

    // The id of each regular file's contents in the version, by relative path.
    std::map<fs::path, std::string> files() const;

    // In the working folder, ignored ones too; none if the repository is bare.
    std::vector<fs::path> untracked_files() const;

    // Empty for contents that a partial clone lacks.
    std::vector<std::optional<std::string>> contents(const std::vector<std::string>& ids) const;

    // The commits up to the version, oldest first and without merges, whose message matches an extended
    // regular expression in any letter case.
    std::vector<Commit> commits(const std::string& pattern) const;

    // By commit, under whatever name the file had. The commit that made the file is not among them.
    std::map<std::string, FileChange> changes_of(const fs::path& file) const;

  private:
    std::string git(std::vector<std::string> words, std::string_view input = {}) const;

    fs::path folder_;
    std::string version_id_;
};

// Undoes in `present` the change from `before` to `after`, as git revert does. Empty if they conflict.
std::optional<std::string> reverted_text(std::string_view present, std::string_view before,
                                         std::string_view after);

} // namespace pest
