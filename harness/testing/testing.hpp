// What PEST's own tests share.
#pragma once

#include "base/process.hpp"

#include <doctest/doctest.h>
#include <map>
#include <ostream>

namespace pest::testing {

fs::path source_folder(); // the checkout

// A temporary folder that holds the given files, by relative path.
class Files : public TemporaryFolder {
  public:
    explicit Files(const std::map<std::string, std::string>& files = {});
    std::string operator/(const std::string& name) const { return path() / name; }
};

// Runs the built pest program.
Finished run_pest(std::vector<std::string> arguments, const fs::path& folder = {});

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

} // namespace pest::testing
