#pragma once

#include <string>
#include <string_view>

namespace pest {

// HTML that runs nothing and fetches nothing: markup stays text, an image gives way to its description, and
// only http, https and mailto links keep their address.
std::string markdown_html(std::string_view markdown);

} // namespace pest
