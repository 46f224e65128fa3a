#include "exchange/git_repository.hpp"

#include "base/error.hpp"
#include "base/host_error.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace pest {
namespace {

Finished run_git(const fs::path& folder, std::vector<std::string> words, std::string_view input = {}) {
    if (!find_program("git"))
        throw HostError("the git program is not installed; on Debian, run: apt install git");
    words.insert(words.begin(), "git");
    // A partial clone would otherwise fetch what it lacks, and store it.
    return run_program(
        {.words = words,
         .environment = {"GIT_LITERAL_PATHSPECS=1", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL="},
         .folder = folder},
        input);
}

std::vector<std::string_view> records_in(std::string_view output) {
    return split_words(output, std::string_view("\0", 1));
}

std::string with_line_feeds(std::string_view text) {
    std::string lines;
    for (const std::string_view line : split_lines(without_bom(text)))
        lines.append(line) += '\n';
    return lines;
}

} // namespace

std::string Commit::subject() const { return printable(trim(message.substr(0, message.find('\n')))); }

GitRepository::GitRepository(const fs::path& folder, const std::string& version) {
    if (!fs::is_directory(folder))
        fail("{}: no such folder; name a clone of the repository", folder.string());
    folder_ = fs::canonical(folder);
    git({"rev-parse", "--git-dir"});
    const Finished found =
        run_git(folder_, {"rev-parse", "--verify", "--end-of-options", version + "^{commit}"});
    if (found.status != 0)
        fail("{}: has no branch, tag or commit \"{}\"", folder.string(), version);
    version_id_ = trim(found.output);
}

std::string GitRepository::git(std::vector<std::string> words, std::string_view input) const {
    Finished finished = run_git(folder_, std::move(words), input);
    if (finished.status != 0)
        fail("{}: git says: {}", folder_.string(), trim(finished.errors));
    return std::move(finished.output);
}

bool GitRepository::is_shallow() const {
    return trim(git({"rev-parse", "--is-shallow-repository"})) == "true";
}

std::map<fs::path, std::string> GitRepository::files() const {
    const std::string listing = git({"ls-tree", "-r", "-z", version_id_});
    std::map<fs::path, std::string> files;
    for (const std::string_view record : records_in(listing)) { // MODE TYPE ID <tab> PATH
        const std::size_t tab = record.find('\t');
        const fs::path path = fs::path(record.substr(tab + 1)).lexically_normal();
        if (record.starts_with("100") && path.is_relative() && *path.begin() != "..")
            files[path] = split_words(record.substr(0, tab)).at(2);
    }
    return files;
}

std::vector<fs::path> GitRepository::untracked_files() const {
    if (trim(git({"rev-parse", "--is-inside-work-tree"})) != "true")
        return {};
    const std::string listing = git({"ls-files", "--others", "-z"});
    const std::vector<std::string_view> paths = records_in(listing);
    return {paths.begin(), paths.end()};
}

std::vector<std::optional<std::string>> GitRepository::contents(const std::vector<std::string>& ids) const {
    const std::string output = git({"cat-file", "--batch"}, join(ids, "\n"));
    std::vector<std::optional<std::string>> texts(ids.size());
    std::size_t at = 0;
    for (std::optional<std::string>& text : texts) { // "ID blob SIZE" and the bytes, or "ID missing"
        const std::size_t end = output.find('\n', at);
        const std::vector<std::string_view> heading =
            split_words(std::string_view(output).substr(at, end - at));
        at = end + 1;
        if (heading.size() != 3)
            continue;
        const std::size_t size = parse_number<std::size_t>(heading[2]).value_or(0);
        text = output.substr(at, size);
        at += size + 1;
    }
    return texts;
}

std::vector<Commit> GitRepository::commits(const std::string& pattern) const {
    const std::string log =
        git({"log", "-z", "--no-show-signature", "--no-notes", "--encoding=UTF-8", "--format=%H %B",
             "--no-merges", "--topo-order", "--reverse", "--extended-regexp", "--regexp-ignore-case",
             "--grep=" + pattern, version_id_, "--"});
    std::vector<Commit> commits;
    for (const std::string_view record : records_in(log))
        commits.push_back({std::string(record.substr(0, version_id_.size())),
                           std::string(trim(record.substr(version_id_.size())))});
    return commits;
}

std::map<std::string, FileChange> GitRepository::changes_of(const fs::path& file) const {
    const std::string log = git({"log", "--no-show-signature", "--no-color", "--format=%H", "--follow",
                                 "--raw", "--no-abbrev", version_id_, "--", file});
    std::map<std::string, FileChange> changes;
    std::string commit;
    for (const std::string_view line : split_words(log, "\n")) {
        const std::vector<std::string_view> words = split_words(line); // :MODE MODE BEFORE AFTER STATUS PATH
        if (!line.starts_with(':'))
            commit = line;
        else if ((words.at(4)[0] == 'M' || words[4][0] == 'R') && words[2] != words[3])
            changes[commit] = {std::string(words[2]), std::string(words[3])};
    }
    return changes;
}

std::optional<std::string> reverted_text(std::string_view present, std::string_view before,
                                         std::string_view after) {
    const TemporaryFolder scratch;
    write_file(scratch.path() / "present", with_line_feeds(present));
    write_file(scratch.path() / "after", with_line_feeds(after));
    write_file(scratch.path() / "before", with_line_feeds(before));
    Finished merged = run_git(scratch.path(), {"merge-file", "--stdout", "present", "after", "before"});
    constexpr int most_conflicts = 127; // the status is their number
    if (merged.status > most_conflicts)
        fail("git cannot merge it: {}", trim(merged.errors));
    return merged.status == 0 ? std::optional(std::move(merged.output)) : std::nullopt;
}

} // namespace pest
