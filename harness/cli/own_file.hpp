// A command replaces only the files that it wrote.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pest {

// Throws an Error if something is at the path, unless it is an empty file or one that starts like the
// command's.
void refuse_foreign_file(const std::optional<std::string>& path, std::string_view own_opening,
                         std::string_view command);

} // namespace pest
