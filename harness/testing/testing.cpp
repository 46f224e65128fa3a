#include "testing/testing.hpp"

#include "base/installation.hpp"

namespace pest::testing {

fs::path source_folder() { return fs::read_symlink(data_folder() / "modules").parent_path(); }

Files::Files(const std::map<std::string, std::string>& files) {
    for (const auto& [name, bytes] : files)
        write_file(path() / name, bytes);
}

Finished run_pest(std::vector<std::string> arguments, const fs::path& folder) {
    arguments.insert(arguments.begin(), data_folder().parent_path().parent_path() / "bin/pest");
    return run_program({.words = std::move(arguments), .folder = folder});
}

} // namespace pest::testing
