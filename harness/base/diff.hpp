// Unified diffs.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pest {

// As diff -u writes it, with three lines of context; empty if the texts are equal.
std::string unified_diff(std::string_view before, std::string_view after, std::string_view before_name,
                         std::string_view after_name);

// The same, but blind to line endings and byte-order marks, which editors change unasked.
std::string source_diff(std::string_view before, std::string_view after, std::string_view before_name,
                        std::string_view after_name);

// The items that a shortest edit keeps, as pairs of positions, last first. Past 4,096 changes the edit is
// not always a shortest one, and the cost grows only with the number of items.
std::vector<std::pair<int, int>> common_items(const std::vector<std::string_view>& before,
                                              const std::vector<std::string_view>& after);

// Applies what diff -u or git diff wrote, whatever the line endings of either. A hunk whose lines have moved
// is found; one whose lines have changed is an Error that names `patch_name` and the line.
std::string apply_diff(std::string_view before, std::string_view patch, std::string_view patch_name);

// A patch for each file that `patch` changes. Their lines keep their numbers, for the sake of messages.
std::vector<std::string> file_patches(std::string_view patch, std::string_view patch_name);

// The file that a patch says it changes, as written after "---"; empty if it does not say.
std::string patched_file(std::string_view patch);

} // namespace pest
