// Which bytes a subject may touch. As in AddressSanitizer, whose compiler pass writes the checks, a shadow
// byte describes a granule of eight: 0 if all may be touched, 1 to 7 if so many at its start may, or else a
// Poison.
#pragma once

#include "runtime/worker/process.hpp"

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

void check_access_fully(const void* begin, std::size_t size);

// Ends the cell if any of these bytes may not be touched.
inline void check_access(const void* begin, std::size_t size) {
    if (size == 0 || !process.checked)
        return;
    const std::uintptr_t last = address_of(begin) + size - 1;
    const std::int8_t* const first_shadow = shadow_of(begin);
    const std::size_t whole = shadow_of(last) - first_shadow;
    if (size <= 2 * granule) {
        const std::int8_t tail = first_shadow[whole];
        const bool head_clear = whole == 0 || (first_shadow[0] | first_shadow[whole - 1]) == 0;
        if (head_clear && (tail == 0 || static_cast<std::int8_t>(last % granule) < tail))
            return;
    }
    check_access_fully(begin, size);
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

// The test lies at the start of its zone, where all else is poisoned. This replaces the last one.
void expose_test(std::size_t size);

} // namespace pest::worker
