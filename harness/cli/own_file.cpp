#include "cli/own_file.hpp"

#include "base/error.hpp"
#include "base/files.hpp"

#include <fstream>

namespace pest {
namespace {

// Reads no more than that, since a matrix can be larger than memory. The layout of JSON does not count.
bool is_empty_or_opens_with(const std::string& path, std::string_view opening) {
    std::ifstream file(path, std::ios::binary);
    file >> (opening.starts_with('{') ? std::skipws : std::noskipws);
    std::string bytes(opening.size(), '\0');
    for (char& byte : bytes)
        file >> byte;
    return bytes == opening || fs::is_empty(path);
}

} // namespace

void refuse_foreign_file(const std::optional<std::string>& path, std::string_view own_opening,
                         std::string_view command) {
    if (path && fs::exists(*path) &&
        !(fs::is_regular_file(*path) && is_empty_or_opens_with(*path, own_opening)))
        fail("{} is there already, and {} did not write it; choose another name", *path, command);
}

} // namespace pest
