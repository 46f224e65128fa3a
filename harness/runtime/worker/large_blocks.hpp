// A large heap block is a mapping of its own, with nothing around it. As in a plain build, it costs nothing
// until it is touched, and only what is touched counts against the limit. The heap's lock is held in all of
// these but commit_large_block.
#pragma once

#include "runtime/worker/process.hpp"

#include <span>

namespace pest::worker {

inline constexpr std::size_t large_block_bytes = std::size_t{256} << 10U;
inline constexpr std::size_t chunk_bytes = std::size_t{16} << 10U; // committed together

enum class Contents : bool { unset, zero };

struct LargeBlock {
    char* begin;
    std::size_t size;
    std::size_t capacity; // mapped, so that it can grow
    std::size_t committed;
    Contents contents;
    bool reachable; // for the search for leaks
};

inline bool among_large_blocks(std::uintptr_t address) {
    return address - large_blocks_address < large_blocks_bytes;
}

void* allocate_large_block(std::size_t size, Contents contents, std::size_t alignment);
bool grow_large_block(void* block, std::size_t size);
std::size_t size_of_large_block(void* block);
void release_large_block(void* block);
void release_large_blocks();

std::span<LargeBlock> large_blocks();
LargeBlock* large_block_at(std::uintptr_t address); // null if none holds it
bool was_freed_large_block(std::uintptr_t address);
bool is_committed(const char* address);

// Makes the memory at `address` usable, if it is a large block's. Says whether it is.
bool commit_large_block(const char* address);

} // namespace pest::worker
