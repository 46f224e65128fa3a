#include "project/changed_lines.hpp"

#include "base/diff.hpp"
#include "base/error.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace pest {
namespace {

// Without optional locks, git does not refresh the user's index.
Finished run_git(const fs::path& folder, std::vector<std::string> words) {
    words.insert(words.begin(), {"git", "--no-optional-locks"});
    return run_program({.words = std::move(words), .folder = folder});
}

} // namespace

std::optional<fs::path> repository_root(const fs::path& folder) {
    for (fs::path above = fs::absolute(folder); above != "/"; above = above.parent_path())
        if (fs::exists(above / ".git"))
            return above;
    return std::nullopt;
}

ChangedLines::ChangedLines(const fs::path& folder, const std::string& revision) {
    const auto root = repository_root(folder);
    if (!root)
        fail("--since needs a git repository, and {} is in none", folder.string());
    root_ = *root;
    const Finished shared = run_git(root_, {"merge-base", "--end-of-options", revision, "HEAD"});
    if (shared.status != 0)
        fail("--since {}: {}", revision,
             shared.errors.empty()
                 ? "it shares no commit with HEAD; a shallow clone needs `git fetch --unshallow`"
                 : trim(shared.errors));
    commit_ = trim(shared.output);
    const std::string listed =
        run_git(root_, {"diff-index", "--name-status", "--find-renames", "--diff-filter=R", "-z", commit_})
            .output;
    for (const std::string_view word : split(listed, '\0'))
        changes_.emplace_back(word);
}

std::vector<bool> ChangedLines::of(const fs::path& file, std::string_view text) const {
    std::string name = fs::weakly_canonical(file).lexically_relative(root_);
    for (std::size_t status = 0; status + 2 < changes_.size(); status += 3)
        if (changes_[status + 2] == name)
            name = changes_[status + 1];
    const std::string old_text =
        run_git(root_, {"cat-file", "blob", commit_ + ':' + name}).output; // empty if new
    const std::vector<std::string_view> before = split_lines(without_bom(old_text));
    const std::vector<std::string_view> after = split_lines(without_bom(text));
    std::vector<bool> changed(after.size() + 2, true);
    std::vector<std::pair<int, int>> kept = common_items(before, after);
    for (const auto& [old_line, line] : kept)
        changed[line + 1] = false;
    std::ranges::reverse(kept);
    for (std::size_t at = 1; at < kept.size(); ++at)
        if (kept[at].second == kept[at - 1].second + 1 && kept[at].first > kept[at - 1].first + 1)
            changed[kept[at].second] = changed[kept[at].second + 1] = true;
    return changed;
}

} // namespace pest
