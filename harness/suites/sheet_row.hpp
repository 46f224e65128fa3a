// A row of a table, from a CSV file or a spreadsheet.
#pragma once

#include "base/text.hpp"

#include <algorithm>
#include <map>

namespace pest {

struct SheetRow {
    std::size_t number = 0;                         // as a spreadsheet shows it
    bool quoted = false;                            // some field is, so its blanks are meant
    std::vector<std::optional<std::string>> fields; // a field with nothing in it, not even quotes, is empty
    std::map<std::size_t, std::string> mangled;     // by column: what a spreadsheet made of a cell

    std::string_view operator[](std::size_t column) const {
        if (column >= fields.size())
            return {};
        const std::optional<std::string>& field = fields[column];
        return field ? std::string_view(*field) : std::string_view();
    }

    // How many fields hold more than white space.
    std::size_t filled() const {
        return std::ranges::count_if(fields,
                                     [](const auto& field) { return field && !trim(*field).empty(); });
    }

    // Up to the last of those.
    std::size_t width() const {
        std::size_t width = fields.size();
        while (width > 0 && trim((*this)[width - 1]).empty())
            --width;
        return width;
    }
};

} // namespace pest
