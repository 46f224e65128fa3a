#pragma once

#include <string_view>

namespace pest {

// The named section's bytes within an object file or executable that PEST built; empty if there is none.
std::string_view elf_section(std::string_view file, std::string_view name);

} // namespace pest
