#pragma once

#include "base/table.hpp"

namespace pest {

// What `pest list --strategies` shows.
Table strategy_list(Format format);

} // namespace pest
