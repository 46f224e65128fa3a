// Plain HTML for pages that run no script.
#pragma once

#include "base/table.hpp"

namespace pest {

// Safe between tags and in a quoted attribute. Line breaks are kept.
std::string html_text(std::string_view bytes);

// Each cell names its column in data-heading, for screens too narrow for a table. `links`, if given, has an
// address for the first cell of each row, or an empty text.
std::string html_table(const Table& table, const std::vector<std::string>& links = {});

} // namespace pest
