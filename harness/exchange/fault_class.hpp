#pragma once

#include <string>
#include <string_view>

namespace pest {

// The Beizer class of the one change between two sources, if its form leaves no doubt; otherwise empty.
std::string plain_fault_class(std::string_view correct, std::string_view faulty);

} // namespace pest
