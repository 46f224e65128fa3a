#pragma once

#include "lab/form.hpp"
#include "suites/archive.hpp"

#include <map>
#include <optional>
#include <set>

namespace pest {

// Files that were handed in: below a folder, or in an archive.
class Pile {
  public:
    explicit Pile(fs::path place) : place_(std::move(place)) {}
    Pile(std::string label, std::string packed) : place_(std::move(label)), packed_(std::move(packed)) {}

    std::vector<fs::path> names() const; // in order, without the stray ones

    // A file that cannot be read, or should not be, has a problem in place of its bytes.
    std::map<fs::path, NamedFile> read(const std::set<fs::path>& wanted,
                                       std::size_t most_bytes = most_submission_bytes) const;

  private:
    void list_folder(const fs::path& folder, std::size_t depth, std::vector<fs::path>& names) const;
    NamedFile from_disk(const fs::path& name, std::size_t most_bytes) const;

    fs::path place_;
    std::optional<std::string> packed_;
};

} // namespace pest
