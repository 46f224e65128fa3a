// Colour on a terminal.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace pest {

enum class Style { plain, bold, dim, red, green, yellow, cyan };

inline std::string styled(std::string_view text, Style style, bool colour = true) {
    constexpr std::array codes{"", "\033[1m", "\033[2m", "\033[31m", "\033[32m", "\033[33m", "\033[36m"};
    if (!colour || style == Style::plain || text.empty())
        return std::string(text);
    return codes[static_cast<std::size_t>(style)] + std::string(text) + "\033[0m";
}

} // namespace pest
