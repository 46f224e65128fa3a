#include "base/host_error.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

namespace pest {

bool is_host_trouble(int cause) {
    constexpr std::array troubles{ENOSPC, EDQUOT, EFBIG, EROFS, EIO, ESTALE, ENOMEM, EMFILE, ENFILE, EAGAIN};
    return std::ranges::count(troubles, cause) != 0;
}

void fail_because(int cause, const std::string& failure) {
    const std::string message =
        fmt::format("{}: {}{}", failure, std::strerror(cause), cause == EFBIG ? "; raise ulimit -f" : "");
    if (is_host_trouble(cause))
        throw HostError(message);
    throw Error(message);
}

} // namespace pest
