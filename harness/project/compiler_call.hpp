// A command line that a build gives GCC or Clang, taken apart.
#pragma once

#include "base/files.hpp"

#include <vector>

namespace pest {

struct CompilerCall {
    struct Source {
        fs::path path;
        bool cplusplus = false;
        std::size_t position = 0; // in `link_words`
    };
    // The rule for Make that -MD and its like ask for.
    struct Dependencies {
        bool wanted = false;
        fs::path file;
        std::string targets;
        bool phony = false;
    };

    bool ordinary = true; // it compiles C or C++ to objects, or links, and is no probe of a configure script
    bool cplusplus_driver = false;
    bool links = true;
    fs::path output; // empty if it is not named
    std::vector<Source> sources;
    // Both lack what PEST's build overrules: warnings, optimisation, debugging, coverage and static linking.
    std::vector<std::string> flags;
    std::vector<std::string> link_words; // the flags and all inputs, in order
    Dependencies dependencies;
};

// `words` starts with the compiler's name. Response files are read.
CompilerCall read_compiler_call(const std::vector<std::string>& words);

// Takes out the flags that Clang's diagnostics say it does not know. False if there are none.
bool drop_unknown_flags(std::vector<std::string>& flags, std::string_view diagnostics);

std::string escaped_for_make(std::string_view path);

} // namespace pest
