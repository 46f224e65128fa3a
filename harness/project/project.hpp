// A user's project: how it is built and tested, and which of its code is to be analysed.
#pragma once

#include "base/files.hpp"

#include <optional>
#include <vector>

namespace pest {

// Every path is canonical.
struct OwnCode {
    fs::path root;
    fs::path generated;             // the build folder, if it is not the root
    std::vector<fs::path> chosen;   // files and folders; empty for the root
    std::vector<fs::path> excluded; // likewise

    // A file that is chosen by name is own code. In a folder, tests and third parties' code are not.
    bool contains(const fs::path& file) const;
};

struct Project {
    OwnCode code;
    fs::path cmake_build;                    // empty unless it is a configured CMake build
    fs::path folder;                         // in which the commands run
    std::string build_command;               // empty for `cmake --build`
    std::vector<std::string> test_commands;  // empty for CTest's tests
    std::optional<std::string> test_pattern; // CTest's -R
    std::vector<fs::path> outputs;           // files that PEST writes, which are no part of the project
};

bool is_within(const fs::path& path, const fs::path& folder); // or is it; by their spelling alone
bool is_compiled_source(const fs::path& file);
bool is_source_or_header(const fs::path& file);

// In lower case: "HttpClientTest2" and "http_client-test" have the same three.
std::vector<std::string> words_of_name(std::string_view name);

// An entry of the folder's CMakeCache.txt; empty if there is none.
std::string cmake_setting(const fs::path& build, std::string_view name);

} // namespace pest
