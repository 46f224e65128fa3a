// The libraries allocate from an arena, so that one copy puts their heap back as it was. They are linked with
// --wrap for the C functions, and find `new` here. It checks nothing. Under AddressSanitizer it holds only
// what initialisers allocate, and a call's own blocks are the sanitizer's.
#include "side.hpp"

#include <cstdlib>
#include <cstring>
#include <new>
#include <sys/mman.h>
#include <unordered_set>

namespace {

constexpr std::size_t arena_bytes = std::size_t{1} << 30U;
constexpr std::size_t header_bytes = 16; // holds the block's size

char* region = nullptr;
std::size_t kept = 0;
std::size_t used = 0;
thread_local bool inside = false;
bool sanitizer_allocates = false;

// The sanitizer's blocks that the next reset has to free.
std::unordered_set<void*>& tracked() {
    static auto* const blocks = new std::unordered_set<void*>;
    return *blocks;
}

void track(void* block, bool live) {
    if (!inside || !sanitizer_allocates)
        return;
    inside = false;
    live ? void(tracked().insert(block)) : void(tracked().erase(block));
    inside = true;
}

bool in_arena(const void* block) {
    return region != nullptr &&
           reinterpret_cast<std::uintptr_t>(block) - reinterpret_cast<std::uintptr_t>(region) < arena_bytes;
}

std::size_t& size_of(void* block) { return static_cast<std::size_t*>(block)[-1]; }

std::size_t rounded(std::size_t size) { return (size + header_bytes - 1) & ~(header_bytes - 1); }

} // namespace

namespace pest::fuzz::arena {

void enter(bool initialising) {
    sanitizer_allocates = __asan_init != nullptr && !initialising;
    if (region == nullptr)
        region = static_cast<char*>(mmap(nullptr, arena_bytes, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    inside = region != MAP_FAILED;
}

void leave() { inside = false; }

std::string_view keep() {
    const std::string_view part(region + kept, used - kept);
    kept = used;
    return part;
}

void reset() {
    std::memset(region + kept, 0, used - kept);
    used = kept;
    for (void* const block : tracked())
        std::free(block);
    tracked().clear();
}

} // namespace pest::fuzz::arena

extern "C" {

void* __wrap_malloc(std::size_t size) {
    if (!inside || sanitizer_allocates) {
        void* const block = std::malloc(size);
        return track(block, true), block;
    }
    if (size >= arena_bytes || used + header_bytes + rounded(size) > arena_bytes)
        return nullptr;
    char* block = region + used + header_bytes;
    used += header_bytes + rounded(size);
    size_of(block) = size;
    return block;
}

// Only the newest block is used again, which is enough for a loop that allocates and frees.
void __wrap_free(void* block) {
    if (!in_arena(block))
        return track(block, false), std::free(block);
    const std::size_t bytes = header_bytes + rounded(size_of(block));
    char* start = static_cast<char*>(block) - header_bytes;
    if (start >= region + kept && start + bytes == region + used) {
        std::memset(start, 0, bytes);
        used -= bytes;
    }
}

void* __wrap_calloc(std::size_t count, std::size_t size) {
    std::size_t bytes = 0;
    if (inside && !sanitizer_allocates && !__builtin_mul_overflow(count, size, &bytes))
        return __wrap_malloc(bytes);
    void* const block = std::calloc(count, size);
    return track(block, true), block;
}

void* __wrap_realloc(void* block, std::size_t size) {
    if (block != nullptr && !in_arena(block)) {
        track(block, false);
        void* const resized = std::realloc(block, size);
        return track(resized, true), resized;
    }
    void* moved = __wrap_malloc(size);
    if (block != nullptr && moved != nullptr)
        std::memcpy(moved, block, std::min(size, size_of(block)));
    return moved;
}

} // extern "C"

void* operator new(std::size_t size) {
    if (void* block = __wrap_malloc(size))
        return block;
    throw std::bad_alloc();
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return __wrap_malloc(size); }
void operator delete(void* block, const std::nothrow_t&) noexcept { __wrap_free(block); }
void operator delete(void* block) noexcept { __wrap_free(block); }
void operator delete(void* block, std::size_t) noexcept { __wrap_free(block); }
