// An output folder that appears whole or not at all, however the command ends.
#pragma once

#include "base/files.hpp"

namespace pest {

// Fill path(), a hidden draft with the folder's own name, and then call keep(). Otherwise the draft is
// removed, at the latest by the next command that makes the same folder.
class NewFolder {
  public:
    enum class IfFilled { refuse, update }; // with `update`, path() is then the folder itself

    // Throws an Error if `folder` holds anything, or another command is making it.
    explicit NewFolder(const fs::path& folder, IfFilled if_filled = IfFilled::refuse);
    ~NewFolder();
    NewFolder(const NewFolder&) = delete;
    NewFolder& operator=(const NewFolder&) = delete;

    const fs::path& path() const { return path_; } // absolute
    void keep();

  private:
    fs::path folder_;
    fs::path holder_; // of the draft; empty if there is none
    fs::path path_;
    Descriptor lock_;
};

// For text that a user will read: gives each path within a draft as it is once the draft has been kept.
std::string with_kept_paths(std::string text);

} // namespace pest
