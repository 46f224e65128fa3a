// PEST's own build of a project. It runs in a sandbox in which every file has its usual path, but what is
// written goes to the cache, and PEST stands in for the compilers.
#pragma once

#include "base/process.hpp"
#include "project/project.hpp"

#include <map>

namespace pest {

// Within the workspace's folder.
inline constexpr const char* own_code_file = "own_code.json";
inline constexpr const char* tools_file = "tools"; // a hash of Clang and of the parts of PEST that it runs
inline constexpr const char* units_folder = "units";
inline constexpr const char* refusals_folder = "refusals"; // of sources that Clang could not compile

OwnCode read_own_code(const fs::path& file);

class Workspace {
  public:
    // Throws an Error if another command is using it.
    explicit Workspace(Project project);

    // Builds what has changed since the last time, or with `afresh` everything, for which earlier compiles
    // are still in the cache. Throws an Error with the build's output if it fails.
    void build(unsigned jobs, bool afresh = false);
    Finished run_as_build(const std::vector<std::string>& command) const;
    std::vector<std::string> sandbox_command(bool building) const;

    const Project& project() const { return project_; }
    const fs::path& folder() const { return folder_; }
    std::vector<fs::path> built_files() const;       // where they are kept
    fs::path built_file(const fs::path& path) const; // the same; empty if the build did not write it

    // The hash of each of the project's sources and headers, by its path.
    const std::map<std::string, std::string>& source_hashes() const { return source_hashes_; }
    // Goes up whenever any other of its files, such as a test's data, has been changed or removed.
    std::uint64_t generation() const { return generation_; }

  private:
    fs::path upper_path(const fs::path& path) const;
    void write_stand_ins();
    void remove_idle_workspaces() const;
    void take_changes(bool afresh);
    void clear_layers() const;
    void renew_source(const fs::path& source) const;

    Project project_;
    std::vector<fs::path> layers_;
    fs::path folder_;
    Descriptor lock_;
    std::map<fs::path, fs::path> stand_ins_; // by compiler
    std::map<std::string, std::string> source_hashes_;
    std::uint64_t generation_ = 0;
};

// Whether a test command is one of a build tool's, and so may compile before it tests.
bool may_compile(std::string_view command);

[[noreturn]] void fail_for_sandbox(std::string_view its_message);

// The end of a program's output, for a message.
std::string last_lines(std::string_view output);

} // namespace pest
