#include "cli/own_file.hpp"

#include "base/error.hpp"
#include "base/files.hpp"

namespace pest {

void refuse_foreign_file(const std::optional<std::string>& path, std::string_view own_opening,
                         std::string_view command) {
    if (path && fs::exists(*path) &&
        !(fs::is_regular_file(*path) && (fs::is_empty(*path) || read_file(*path).starts_with(own_opening))))
        fail("{} is there already, and {} did not write it; choose another name", *path, command);
}

} // namespace pest
