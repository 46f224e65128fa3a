// Tests as pairs of files, such as 1.in and 1.out, as contests and courses keep them.
#pragma once

#include "suites/suite_lines.hpp"

namespace pest {

struct FilePair {
    fs::path input;  // empty if the answer has none
    fs::path answer; // empty if the input has none
};

// In natural order, or none unless some input has its answer beside it. Other files are left out.
std::vector<FilePair> paired_files(const std::vector<fs::path>& files);

// An input is a whole program's standard input. An answer without an input is an Error.
SuiteSource pair_source(std::vector<FilePair> pairs, std::function<std::string(const fs::path&)> read,
                        bool whole_program);

} // namespace pest
