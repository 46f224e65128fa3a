// Which bytes a subject may touch. As in AddressSanitizer, whose compiler pass writes the checks, a shadow
// byte describes a granule of eight: 0 if all may be touched, 1 to 7 if so many at its start may, or else a
// Poison.
#pragma once

#include "runtime/worker/process.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace pest::worker {

inline constexpr std::size_t granule = 8;
inline constexpr std::size_t shadowed_by_a_page = granule * page_bytes;

// The pass itself writes out_of_scope, and several other values between local variables.
enum class Poison : std::uint8_t {
    local = 0xcb,
    out_of_scope = 0xf8,
    global = 0xf9,
    heap = 0xfa,
    test = 0xfb,
    freed = 0xfd
};

inline std::int8_t* shadow_of(std::uintptr_t address) {
    return reinterpret_cast<std::int8_t*>(address / granule + shadow_offset);
}
inline std::int8_t* shadow_of(const void* at) { return shadow_of(address_of(at)); }

// Most objects are small, and for those the call of memset would be most of the cost.
inline void fill_shadow(std::int8_t* shadow, std::size_t count, std::uint8_t byte) {
    if (count > 16) {
        std::memset(shadow, byte, count);
    } else if (count >= 8) {
        __builtin_memset(shadow, byte, 8);
        __builtin_memset(shadow + count - 8, byte, 8);
    } else if (count >= 4) {
        __builtin_memset(shadow, byte, 4);
        __builtin_memset(shadow + count - 4, byte, 4);
    } else if (count != 0) {
        shadow[0] = shadow[count / 2] = shadow[count - 1] = static_cast<std::int8_t>(byte);
    }
}

// In both, `begin` is the start of a granule.
inline void poison(const void* begin, std::size_t size, Poison why) {
    fill_shadow(shadow_of(begin), (size + granule - 1) / granule, static_cast<std::uint8_t>(why));
}

inline void unpoison(const void* begin, std::size_t size) {
    fill_shadow(shadow_of(begin), size / granule, 0);
    if (size % granule != 0)
        shadow_of(begin)[size / granule] = static_cast<std::int8_t>(size % granule);
}

// The shadow can be read for at least this many bytes past the end of any object.
inline constexpr std::size_t shadow_margin = 8 * granule;

[[noreturn]] void report_access(const void* begin);

// Ends the cell if any of these bytes may not be touched. Sizes vary from call to call, so it looks at eight
// granules at once, and branches as little as it can.
[[gnu::always_inline]] inline void check_access(const void* begin, std::size_t size) {
    if (size == 0)
        return;
    const std::uintptr_t last = address_of(begin) + std::min(size, user_space_end) - 1;
    const std::int8_t* shadow = shadow_of(begin);
    std::uint64_t eight = 0;
    for (;; shadow += sizeof eight) {
        std::memcpy(&eight, shadow, sizeof eight);
        if (shadow_of(last) - shadow < 8) [[likely]]
            break;
        if (eight != 0)
            report_access(begin);
    }
    const unsigned bits_before_last = 8 * (shadow_of(last) - shadow);
    const auto tail = static_cast<std::int8_t>(eight >> bits_before_last);
    const std::uint64_t before_last = eight & ((std::uint64_t{1} << bits_before_last) - 1);
    const std::uint64_t tail_too_short = static_cast<std::int8_t>(last % granule) >= tail ? tail : 0;
    if ((before_last | tail_too_short) != 0) [[unlikely]]
        report_access(begin);
}

// Maps the shadow of the program, its libraries, the stack and the test, and poisons the globals' red zones.
void start_shadow();

// Returns -errno on failure.
long map_shadow(std::uintptr_t begin, std::size_t size, int protection);

// What a fault at `address` was about: that address, or the one whose shadow is there.
std::uintptr_t faulting_address(const void* address);

// Maps the shadow of memory that the subject mapped far away. Says whether the fault may be tried again.
bool admit_shadow(const void* address);

// Takes away the red zones of the frames from `stack_pointer` up to `end` or the top, which will not return
// to do it themselves.
void abandon_frames(char* stack_pointer, char* end = nullptr);

extern std::size_t exposed_test_bytes;
void expose_any_test(std::size_t size);

// The test lies at the start of its zone, where all else is poisoned. This replaces the last one.
inline void expose_test(std::size_t size) {
    static constexpr auto short_shadows = [] {
        std::array<std::array<std::uint8_t, 8>, 8 * granule> shadows{};
        for (std::size_t bytes = 0; bytes < shadows.size(); ++bytes)
            for (std::size_t at = bytes / granule; at < 8; ++at)
                shadows[bytes][at] =
                    at * granule < bytes ? bytes % granule : static_cast<std::uint8_t>(Poison::test);
        return shadows;
    }();
    if ((size | exposed_test_bytes) >= short_shadows.size())
        return expose_any_test(size);
    std::memcpy(shadow_of(input_address), short_shadows[size].data(), short_shadows[size].size());
    exposed_test_bytes = size;
}

} // namespace pest::worker
