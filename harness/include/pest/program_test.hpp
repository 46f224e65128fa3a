// A whole program's test. As bytes it is a line of arguments in shell quoting, or the packed form, which
// starts with a NUL and also carries standard input and files, so that a test never refers to the disk.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pest {

struct ProgramTest {
    struct File {
        std::string name; // relative to the working folder; may start with ../
        std::string bytes;
    };
    std::vector<std::string> arguments; // without the program's name
    std::string input;
    std::vector<File> files;
    std::string problem; // if not empty, why the test is invalid: an open quote, a missing file
};

bool is_packed(std::string_view bytes);
std::string pack(const ProgramTest& test);
ProgramTest unpack(std::string_view bytes);

} // namespace pest
