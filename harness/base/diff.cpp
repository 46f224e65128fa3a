#include "base/diff.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <span>

namespace pest {
namespace {

using DiffLines = std::vector<std::string_view>;

DiffLines lines_with_endings(std::string_view text) {
    DiffLines lines;
    for (; !text.empty(); text.remove_prefix(lines.back().size()))
        lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    return lines;
}

struct DiffLine {
    char mark = ' '; // or - or +
    std::string_view text;
    bool ends_line = true;
};

struct DiffHunk {
    std::size_t patch_line = 0;
    std::size_t start = 0; // in the old text, from 0
    std::vector<DiffLine> lines;
};

std::vector<DiffLine> edit_script(const DiffLines& before, const DiffLines& after) {
    std::vector<DiffLine> script;
    std::size_t old_line = 0;
    std::size_t new_line = 0;
    const auto change_up_to = [&](std::size_t old_end, std::size_t new_end) {
        while (old_line < old_end)
            script.push_back({'-', before[old_line++]});
        while (new_line < new_end)
            script.push_back({'+', after[new_line++]});
    };
    for (auto common = common_items(before, after); !common.empty(); common.pop_back(), ++new_line) {
        change_up_to(common.back().first, common.back().second);
        script.push_back({' ', before[old_line++]});
    }
    change_up_to(before.size(), after.size());
    return script;
}

std::string hunk_range(std::size_t lines_before, std::size_t count) {
    if (count == 1)
        return std::to_string(lines_before + 1);
    return fmt::format("{},{}", lines_before + (count == 0 ? 0 : 1), count);
}

// Reads "-12,7" or "+12": the first line and the number of lines.
std::optional<std::pair<std::size_t, std::size_t>> read_hunk_range(std::string_view word) {
    const DiffLines parts = split(word.substr(1), ',');
    const auto start = parse_number<std::size_t>(parts[0]);
    const auto count = parts.size() == 1 ? 1 : parse_number<std::size_t>(parts[1]);
    return start && count ? std::optional(std::pair(*start, *count)) : std::nullopt;
}

// Leaves `at` on the hunk's last line.
DiffHunk read_hunk(const DiffLines& patch, std::size_t& at, std::string_view name) {
    const DiffLines words = split_words(patch[at]);
    auto old_range = words.size() >= 3 ? read_hunk_range(words[1]) : std::nullopt;
    auto new_range = words.size() >= 3 ? read_hunk_range(words[2]) : std::nullopt;
    if (!old_range || !new_range)
        fail("{}:{}: expected a hunk header such as @@ -12,7 +12,7 @@", name, at + 1);
    auto& [start, old_left] = *old_range;
    std::size_t& new_left = new_range->second;
    DiffHunk hunk{at + 1, old_left > 0 && start > 0 ? start - 1 : start};
    const auto miscounted = [&] {
        fail("{}:{}: the hunk does not have the number of lines that its header gives; make the patch again "
             "with diff -u",
             name, hunk.patch_line);
    };
    while (old_left > 0 || new_left > 0) {
        // Editors strip the blank from an empty line of context.
        const std::string_view line = ++at >= patch.size() ? "?" : patch[at].empty() ? " " : patch[at];
        const char mark = line[0];
        if ((mark != ' ' && mark != '+' && mark != '-') || (mark != '+' && old_left-- == 0) ||
            (mark != '-' && new_left-- == 0))
            miscounted();
        const bool unended = at + 1 < patch.size() && patch[at + 1].starts_with('\\');
        hunk.lines.push_back({mark, line.substr(1), !unended});
        at += unended ? 1 : 0;
    }
    const std::string_view next = at + 1 < patch.size() ? patch[at + 1] : "";
    if (next.find_first_of("+-") == 0 && !next.starts_with("--- ") && trim(next) != "--")
        miscounted();
    return hunk;
}

std::vector<DiffHunk> read_hunks(std::string_view text, std::string_view name) {
    const DiffLines patch = split_lines(without_bom(text));
    std::vector<DiffHunk> hunks;
    for (std::size_t at = 0; at < patch.size(); ++at) {
        if (patch[at].starts_with("@@"))
            hunks.push_back(read_hunk(patch, at, name));
        else if (patch[at].starts_with("+++ ") && !hunks.empty())
            fail("{}:{}: the patch changes a second file, where one is expected", name, at + 1);
    }
    if (hunks.empty())
        fail("{}: not a unified diff, as it has no @@ line; make it with diff -u", name);
    return hunks;
}

bool hunk_fits(const DiffHunk& hunk, const DiffLines& before, std::size_t at) {
    const auto bare = [](std::string_view line) {
        return without_bom(line.substr(0, line.find_last_not_of(white_space) + 1));
    };
    return std::all_of(hunk.lines.begin(), hunk.lines.end(), [&](const DiffLine& line) {
        if (line.mark == '+')
            return true;
        ++at;
        return at <= before.size() && bare(before[at - 1]) == bare(line.text);
    });
}

// The place nearest to `expected`, and not before `earliest`, where the hunk's old lines stand.
std::optional<std::size_t> place_hunk(const DiffHunk& hunk, const DiffLines& before, std::size_t earliest,
                                      std::size_t expected) {
    expected = std::clamp(expected, earliest, before.size());
    for (std::size_t distance = 0; distance <= before.size(); ++distance)
        for (const std::size_t at : {expected + distance, expected - distance})
            if (at >= earliest && at <= before.size() && hunk_fits(hunk, before, at))
                return at;
    return std::nullopt;
}

// The start of an edit: the items that it keeps, last first, and how many of each side it deals with.
struct EditStretch {
    std::vector<std::pair<int, int>> common;
    int old_size = 0;
    int new_size = 0;
};

// A shortest edit, by Myers' algorithm (1986), whose time and memory grow with the square of the number of
// changes. So it stops at a bound, and gives the edit that has got furthest.
EditStretch furthest_edit(std::span<const std::string_view> before, std::span<const std::string_view> after) {
    constexpr int most_changes = 4096;
    const auto old_size = static_cast<int>(before.size());
    const auto new_size = static_cast<int>(after.size());
    // reach[d][i] is the furthest old item x after d changes, i of them deletions; the new one is x - 2i + d.
    std::vector<std::vector<int>> reach;
    const auto by_insertion = [&](int d, int i) {
        return i == 0 || (i < d && reach[d - 1][i - 1] < reach[d - 1][i]);
    };
    const auto start = [&](int d, int i) {
        return d == 0 ? 0 : by_insertion(d, i) ? reach[d - 1][i] : reach[d - 1][i - 1] + 1;
    };
    EditStretch best;
    std::pair best_place(-1, 0);
    for (int d = 0; d <= most_changes && best.old_size + best.new_size < old_size + new_size; ++d) {
        reach.emplace_back(d + 1);
        for (int i = 0; i <= d; ++i) {
            int x = start(d, i);
            int y = x - 2 * i + d;
            for (; x < old_size && y < new_size && before[x] == after[y]; ++y)
                ++x;
            reach[d][i] = x;
            if (x + y > best.old_size + best.new_size && x <= old_size && y <= new_size) {
                best.old_size = x;
                best.new_size = y;
                best_place = {d, i};
            }
        }
    }
    for (auto [d, i] = best_place; d >= 0; i -= by_insertion(d, i) ? 0 : 1, --d)
        for (int x = reach[d][i] - 1; x >= start(d, i); --x)
            best.common.emplace_back(x, x - 2 * i + d);
    return best;
}

} // namespace

std::vector<std::pair<int, int>> common_items(const DiffLines& before, const DiffLines& after) {
    EditStretch whole = furthest_edit(before, after);
    auto old_end = static_cast<int>(before.size());
    auto new_end = static_cast<int>(after.size());
    if (whole.old_size == old_end && whole.new_size == new_end)
        return std::move(whole.common);

    // Past the bound, the common ending goes first, so that one long insertion is still seen for what it is.
    std::vector<std::pair<int, int>> common;
    while (old_end > 0 && new_end > 0 && before[old_end - 1] == after[new_end - 1])
        common.emplace_back(--old_end, --new_end);
    for (int x = 0, y = 0; x < old_end && y < new_end;) {
        const EditStretch next = furthest_edit(std::span(before).subspan(x, old_end - x),
                                               std::span(after).subspan(y, new_end - y));
        for (const auto& [old_item, new_item] : next.common)
            common.emplace_back(x + old_item, y + new_item);
        x += next.old_size;
        y += next.new_size;
    }
    std::sort(common.rbegin(), common.rend());
    return common;
}

std::string unified_diff(std::string_view before, std::string_view after, std::string_view before_name,
                         std::string_view after_name) {
    if (before == after)
        return {};
    constexpr std::size_t context = 3;
    const std::vector<DiffLine> script = edit_script(lines_with_endings(before), lines_with_endings(after));
    std::vector<bool> shown(script.size() + context + 1);
    for (std::size_t i = 0; i < script.size(); ++i)
        if (script[i].mark != ' ')
            std::fill(shown.begin() + (i - std::min(i, context)), shown.begin() + i + context + 1, true);

    std::string diff = fmt::format("--- {}\n+++ {}\n", before_name, after_name);
    for (std::size_t i = 0, old_line = 0, new_line = 0; i < script.size(); ++i, ++old_line, ++new_line) {
        const std::size_t old_start = old_line;
        const std::size_t new_start = new_line;
        std::string body;
        for (; i < script.size() && shown[i]; ++i) {
            old_line += script[i].mark == '+' ? 0 : 1;
            new_line += script[i].mark == '-' ? 0 : 1;
            body.append(1, script[i].mark).append(script[i].text);
            if (!body.ends_with('\n'))
                body += "\n\\ No newline at end of file\n";
        }
        if (!body.empty())
            diff += fmt::format("@@ -{} +{} @@\n{}", hunk_range(old_start, old_line - old_start),
                                hunk_range(new_start, new_line - new_start), body);
    }
    return diff;
}

std::string source_diff(std::string_view before, std::string_view after, std::string_view before_name,
                        std::string_view after_name) {
    const auto plain = [](std::string_view text) {
        std::string lines;
        for (const std::string_view line : split_lines(without_bom(text)))
            lines.append(line) += '\n';
        return lines;
    };
    return unified_diff(plain(before), plain(after), before_name, after_name);
}

std::string apply_diff(std::string_view before, std::string_view patch, std::string_view patch_name) {
    const DiffLines lines = lines_with_endings(before);
    const std::string_view ending = !lines.empty() && lines[0].ends_with("\r\n") ? "\r\n" : "\n";
    std::string after;
    std::size_t next = 0;
    std::size_t moved = 0; // how far the last hunk was from its stated place, modulo 2^64
    for (const DiffHunk& hunk : read_hunks(patch, patch_name)) {
        const std::optional<std::size_t> at = place_hunk(hunk, lines, next, hunk.start + moved);
        if (!at)
            fail("{}:{}: the hunk does not apply, as the lines that it expects are not there; make the patch "
                 "again from the present source",
                 patch_name, hunk.patch_line);
        moved = *at - hunk.start;
        while (next < *at)
            after += lines[next++];
        for (const DiffLine& line : hunk.lines) {
            if (line.mark == '+' && !after.empty() && !after.ends_with('\n'))
                after += ending;
            if (line.mark == '+')
                after.append(line.text).append(line.ends_line ? ending : "");
            else if (line.mark == ' ')
                after += lines[next];
            next += line.mark == '+' ? 0 : 1;
        }
    }
    while (next < lines.size())
        after += lines[next++];
    return after;
}

std::vector<std::string> file_patches(std::string_view patch, std::string_view patch_name) {
    const DiffLines lines = split_lines(without_bom(patch));
    std::vector<std::string> patches(1);
    bool has_hunk = false;
    for (std::size_t at = 0, copied = 0; at < lines.size(); ++at) {
        if (lines[at].starts_with("@@")) {
            read_hunk(lines, at, patch_name);
            has_hunk = true;
        } else if (has_hunk && lines[at].starts_with("--- ")) {
            patches.emplace_back(at, '\n');
            has_hunk = false;
        }
        while (copied <= at)
            patches.back().append(lines[copied++]) += '\n';
    }
    return patches;
}

std::string patched_file(std::string_view patch) {
    for (const std::string_view line : split_lines(without_bom(patch))) {
        if (line.starts_with("@@"))
            break;
        if (line.starts_with("--- "))
            return std::string(trim(split(line.substr(4), '\t')[0], " \""));
    }
    return {};
}

} // namespace pest
