// The libraries allocate from an arena, so that one copy puts their heap back as it was. They are linked with
// --wrap for the C functions, and find `new` here.
#include "judge.hpp"

#include <cstdlib>
#include <cstring>
#include <new>
#include <sys/mman.h>

namespace {

constexpr std::size_t arena_bytes = std::size_t{1} << 30U;
constexpr std::size_t header_bytes = 16; // holds the block's size

char* arena = nullptr;
std::size_t kept = 0;
std::size_t used = 0;
thread_local bool inside = false;

bool in_arena(const void* block) {
    return arena != nullptr &&
           reinterpret_cast<std::uintptr_t>(block) - reinterpret_cast<std::uintptr_t>(arena) < arena_bytes;
}

std::size_t& size_of(void* block) { return static_cast<std::size_t*>(block)[-1]; }

std::size_t rounded(std::size_t size) { return (size + header_bytes - 1) & ~(header_bytes - 1); }

} // namespace

namespace pest::judge::heap {

void enter() {
    if (arena == nullptr)
        arena = static_cast<char*>(mmap(nullptr, arena_bytes, PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    inside = arena != MAP_FAILED;
}

void leave() { inside = false; }

std::string_view keep() {
    const std::string_view part(arena + kept, used - kept);
    kept = used;
    return part;
}

void reset() {
    std::memset(arena + kept, 0, used - kept);
    used = kept;
}

} // namespace pest::judge::heap

extern "C" {

void* __wrap_malloc(std::size_t size) {
    if (!inside)
        return std::malloc(size);
    if (size >= arena_bytes || used + header_bytes + rounded(size) > arena_bytes)
        return nullptr;
    char* block = arena + used + header_bytes;
    used += header_bytes + rounded(size);
    size_of(block) = size;
    return block;
}

// Only the newest block is used again, which is enough for a loop that allocates and frees.
void __wrap_free(void* block) {
    if (!in_arena(block))
        return std::free(block);
    const std::size_t bytes = header_bytes + rounded(size_of(block));
    char* start = static_cast<char*>(block) - header_bytes;
    if (start >= arena + kept && start + bytes == arena + used) {
        std::memset(start, 0, bytes);
        used -= bytes;
    }
}

void* __wrap_calloc(std::size_t count, std::size_t size) {
    std::size_t bytes = 0;
    if (!inside || __builtin_mul_overflow(count, size, &bytes))
        return std::calloc(count, size);
    return __wrap_malloc(bytes);
}

void* __wrap_realloc(void* block, std::size_t size) {
    if (block != nullptr && !in_arena(block))
        return std::realloc(block, size);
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
void operator delete(void* block) noexcept { __wrap_free(block); }
void operator delete(void* block, std::size_t) noexcept { __wrap_free(block); }
