// What git knows of a project.
#pragma once

#include "base/files.hpp"

#include <optional>
#include <vector>

namespace pest {

std::optional<fs::path> repository_root(const fs::path& folder);

// The lines of a file that a change since `revision` has touched, committed or not. As in a pull request,
// that is since the last commit that HEAD shares with it.
class ChangedLines {
  public:
    ChangedLines(const fs::path& folder, const std::string& revision); // throws an Error

    // By line, from 1. `text` is the file as it is now. A deletion marks the lines on both sides of it.
    std::vector<bool> of(const fs::path& file, std::string_view text) const;

  private:
    fs::path root_;
    std::string commit_;
    std::vector<std::string> changes_; // of each renamed file: its status, its old name and its new one
};

} // namespace pest
