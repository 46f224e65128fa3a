#include "runtime/worker/shadow.hpp"

#include "runtime/worker/faults.hpp"
#include "runtime/worker/zero_zone.hpp"

#include <cerrno>
#include <link.h>
#include <pthread.h>
#include <span>
#include <sys/mman.h>
#include <utility>

namespace pest::worker {

// What the memory pass records of each global variable, which it has put between two red zones.
struct GuardedGlobal {
    char* begin; // of the first red zone
    std::size_t lead;
    std::size_t size;
    std::size_t total;
};

struct GuardedGlobals {
    const GuardedGlobal* begin;
    const GuardedGlobal* end;
};

extern "C" [[gnu::weak, gnu::visibility("default")]] const GuardedGlobals __pest_guarded_globals;

std::size_t exposed_test_bytes = 0;

namespace {

std::size_t poisoned_input_bytes = 0;

void must_map_shadow(std::uintptr_t begin, std::size_t size, int protection) {
    if (const long error = map_shadow(begin, size, protection); error < 0)
        give_up("cannot map shadow memory", error);
}

Reason reason_of(const std::int8_t* shadow) {
    switch (static_cast<Poison>(shadow[*shadow > 0 ? 1 : 0])) {
    case Poison::out_of_scope:
        return Reason::out_of_scope;
    case Poison::global:
        return Reason::outside_global;
    case Poison::heap:
        return Reason::outside_heap;
    case Poison::test:
        return Reason::outside_test;
    case Poison::freed:
        return Reason::use_after_free;
    default:
        return Reason::outside_local;
    }
}

} // namespace

long map_shadow(std::uintptr_t begin, std::size_t size, int protection) {
    char* const first = page_start(shadow_of(begin));
    return try_to_map_pages(address_of(first), page_end(shadow_of(begin + size - 1) + 1) - first, protection);
}

void start_shadow() {
    process.checked = &__pest_guarded_globals != nullptr;
    if (!process.checked)
        return;
    must_map_shadow(0, shadow_offset, writable); // the program
    must_map_shadow(stack_address, stack_bytes + page_bytes, writable);
    must_map_shadow(input_address, input_bytes, PROT_NONE);
    expose_any_test(0);
    // The kernel hands out addresses downwards from the libraries, for threads' stacks among other things.
    constexpr std::size_t mappings_to_come = 2 * gibibyte;
    const std::uintptr_t libraries = address_of(&process) + 256 * mebibyte;
    const std::uintptr_t lowest = std::min(address_of(process.batch), address_of(process.exchange));
    if (lowest < libraries && libraries - lowest < 16 * gibibyte)
        map_shadow(lowest - mappings_to_come, libraries - lowest + mappings_to_come, writable);
    for (const GuardedGlobal& global : std::span(__pest_guarded_globals.begin, __pest_guarded_globals.end)) {
        const std::size_t whole = global.lead + global.size / granule * granule;
        poison(global.begin, global.lead, Poison::global);
        poison(global.begin + whole, global.total - whole, Poison::global);
        unpoison(global.begin + whole, global.size % granule);
    }
}

void report_access(const void* begin) {
    const std::int8_t* shadow = shadow_of(begin);
    while (*shadow == 0)
        ++shadow;
    fault(reason_of(shadow));
}

std::uintptr_t faulting_address(const void* address) {
    const bool in_shadow = address >= shadow_of(std::uintptr_t{0}) && address < shadow_of(user_space_end);
    return process.checked && in_shadow ? (address_of(address) - shadow_offset) * granule
                                        : address_of(address);
}

bool admit_shadow(const void* address) {
    const std::uintptr_t shadowed = faulting_address(address);
    const bool workers_own = shadowed >= heap_address && shadowed < large_blocks_address + large_blocks_bytes;
    const auto is_mapped = [](std::uintptr_t at) {
        return kernel(SYS_msync, at & ~(page_bytes - 1), 1, MS_ASYNC) == 0;
    };
    if (shadowed == address_of(address) || workers_own ||
        !(is_mapped(shadowed) || is_mapped(shadowed - shadow_margin)))
        return false;
    const long mapped = map_shadow(shadowed, 1, writable);
    return mapped >= 0 || mapped == -EEXIST; // another thread came first
}

void abandon_frames(char* stack_pointer, char* end) {
    if (!process.checked)
        return;
    char* top = process.stack_top;
    if (address_of(stack_pointer) - (stack_address - mebibyte) < stack_bytes + mebibyte + page_bytes) {
        stack_pointer = std::max(stack_pointer, reinterpret_cast<char*>(stack_address));
    } else {
        // Any other thread has its descriptor at the top of its stack.
        constexpr std::size_t largest_stack = 64 * mebibyte;
        top = reinterpret_cast<char*>(pthread_self());
        if (!process.forked || address_of(top) - address_of(stack_pointer) > largest_stack)
            return;
    }
    if (end > stack_pointer && end < top)
        top = end;
    std::memset(shadow_of(stack_pointer), 0, shadow_of(top) - shadow_of(stack_pointer));
}

void expose_any_test(std::size_t size) {
    auto* const begin = reinterpret_cast<char*>(input_address);
    if (size + shadow_margin >= poisoned_input_bytes) {
        poisoned_input_bytes = round_up(size + 2 * shadow_margin, shadowed_by_a_page);
        auto* const shadow = reinterpret_cast<char*>(shadow_of(begin));
        protect_pages(shadow, shadow + poisoned_input_bytes / granule, writable);
        poison(begin, poisoned_input_bytes, Poison::test);
    }
    poison(begin, std::exchange(exposed_test_bytes, size), Poison::test);
    unpoison(begin, size);
}

} // namespace pest::worker

using namespace pest;
using namespace pest::worker;

// What AddressSanitizer's pass calls.
#pragma GCC visibility push(default)
extern "C" {

void __pest_check_access(const void* begin, unsigned long size) {
    if (process.checked)
        check_access(begin, size);
}
void __asan_loadN(const void* begin, std::size_t size) { check_access(begin, size); }
void __asan_storeN(const void* begin, std::size_t size) { check_access(begin, size); }

[[noreturn]] void __asan_report_load_n(const void* begin) { report_access(begin); }
[[noreturn]] void __asan_report_store_n(const void* begin) { report_access(begin); }

#define PEST_ACCESS(kind, size)                                                                              \
    void __asan_##kind##size(const void* begin) { check_access(begin, size); }                               \
    [[noreturn]] void __asan_report_##kind##size(const void* begin) { report_access(begin); }
#define PEST_ACCESSES(size) PEST_ACCESS(load, size) PEST_ACCESS(store, size)
PEST_ACCESSES(1)
PEST_ACCESSES(2)
PEST_ACCESSES(4)
PEST_ACCESSES(8)
PEST_ACCESSES(16)

#define PEST_SET_SHADOW(byte)                                                                                \
    void __asan_set_shadow_##byte(void* shadow, std::size_t size) { std::memset(shadow, 0x##byte, size); }
PEST_SET_SHADOW(00)
PEST_SET_SHADOW(f1)
PEST_SET_SHADOW(f2)
PEST_SET_SHADOW(f3)
PEST_SET_SHADOW(f8)

void __asan_handle_no_return() { abandon_frames(static_cast<char*>(__builtin_frame_address(0))); }

// The pass leaves a red zone before a variable-length array, and pads it to a red zone after it.
void __asan_alloca_poison(char* begin, std::size_t size) {
    constexpr std::size_t red_zone = 32;
    poison(begin - red_zone, red_zone + round_up(size, red_zone) + red_zone, Poison::local);
    unpoison(begin, size);
}

void __asan_allocas_unpoison(const char* lowest, const char* end) {
    if (lowest != nullptr && lowest < end)
        std::memset(shadow_of(lowest), 0, (end - lowest) / granule);
}
}
#pragma GCC visibility pop
