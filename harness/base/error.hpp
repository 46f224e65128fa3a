#pragma once

#include <fmt/core.h>
#include <stdexcept>

namespace pest {

// Bad usage or input (exit status 2): names the place, the cause and the way out.
// Any other exception that reaches main is a fault in PEST (exit status 70).
class Error : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

template <class... Values> [[noreturn]] void fail(fmt::format_string<Values...> message, Values&&... values) {
    throw Error(fmt::format(message, std::forward<Values>(values)...));
}

} // namespace pest
