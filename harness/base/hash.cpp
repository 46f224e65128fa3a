#include "base/hash.hpp"

#include <array>
#include <fmt/core.h>
#include <xxhash.h>

namespace pest {

Hash& Hash::add(std::string_view field) {
    const XXH128_hash_t own = XXH3_128bits(field.data(), field.size());
    const std::array<std::uint64_t, 4> chain{low_, high_, own.low64, own.high64};
    const XXH128_hash_t next = XXH3_128bits(chain.data(), sizeof chain);
    low_ = next.low64;
    high_ = next.high64;
    return *this;
}

Hash& Hash::add(std::uint64_t field) { return add({reinterpret_cast<const char*>(&field), sizeof field}); }

std::string Hash::hex() const { return fmt::format("{:016x}{:016x}", high_, low_); }

} // namespace pest
