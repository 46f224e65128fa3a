// A whole program's test. As bytes it is a line of arguments in shell quoting, or the packed form, which
// starts with a NUL and also carries standard input and files, so that a test never refers to the disk.
#pragma once

#include <charconv>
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

inline constexpr std::string_view packed_start{"\0pest\n", 6};
inline bool is_packed(std::string_view bytes) { return bytes.starts_with(packed_start); }

// After its start, a packed test is records, each a letter, a length, a colon and that many bytes.
inline ProgramTest unpack_packed(std::string_view rest) {
    constexpr const char* damaged = "the packed test is damaged";
    ProgramTest test;
    for (rest.remove_prefix(packed_start.size()); !rest.empty();) {
        const char kind = rest[0];
        std::size_t length = 0;
        const auto [colon, error] = std::from_chars(rest.data() + 1, rest.data() + rest.size(), length);
        rest.remove_prefix(colon - rest.data());
        if (error != std::errc() || !rest.starts_with(':') || length >= rest.size())
            return {{}, {}, {}, damaged};
        std::string bytes(rest.substr(1, length));
        rest.remove_prefix(1 + length);
        if (kind == 'a')
            test.arguments.push_back(std::move(bytes));
        else if (kind == 'i')
            test.input = std::move(bytes);
        else if (kind == 'n')
            test.files.push_back({std::move(bytes), {}});
        else if (kind == 'f' && !test.files.empty())
            test.files.back().bytes = std::move(bytes);
        else
            test.problem = kind == 'p' ? bytes : damaged;
    }
    return test;
}

std::string pack(const ProgramTest& test);
ProgramTest unpack(std::string_view bytes);

} // namespace pest
