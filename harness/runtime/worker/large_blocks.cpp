#include "runtime/worker/large_blocks.hpp"

#include "runtime/worker/faults.hpp"
#include "runtime/worker/heap.hpp"

#include <cerrno>
#include <sys/mman.h>
#include <sys/single_threaded.h>

namespace pest::worker {
namespace {

constexpr std::size_t gap_bytes = mebibyte; // between blocks
constexpr std::size_t most_reserved = 16 * gibibyte;

LargeBlock blocks[4096]; // in order of address
std::size_t block_count = 0;
std::size_t reserved_bytes = 0;
std::uintptr_t next_address = large_blocks_address;
bool* committed_chunks = nullptr;

bool& committed(const char* address) {
    return committed_chunks[(address_of(address) - large_blocks_address) / chunk_bytes];
}
std::uintptr_t end_of(const LargeBlock& block) { return address_of(block.begin) + block.capacity; }

LargeBlock& block_starting_at(void* begin, Reason if_freed) {
    LargeBlock* const block = large_block_at(address_of(begin));
    if (block == nullptr || block->begin != begin)
        fault(block == nullptr && was_freed_large_block(address_of(begin)) ? if_freed : Reason::bad_free);
    return *block;
}

// Addresses are used again only when they have run out, so that a freed block stays unmapped.
std::uintptr_t take_addresses(std::size_t size, std::size_t alignment) {
    const auto fits = [&] { return among_large_blocks(next_address + alignment + size + 2 * gap_bytes); };
    if (!fits())
        next_address = block_count == 0 ? large_blocks_address : end_of(blocks[block_count - 1]);
    if (!fits() || block_count == std::size(blocks) || reserved_bytes + size > most_reserved)
        fail_cell(Reason::heap_limit);
    const std::uintptr_t begin = round_up(next_address + gap_bytes, std::max(alignment, shadowed_by_a_page));
    next_address = begin + size;
    return begin;
}

// The shadow past the block's end is poisoned to the end of its page, and after that cannot be read.
long guard_end(const LargeBlock& block, std::size_t old_size) {
    if (!process.checked)
        return 0;
    const std::size_t guarded = round_up(block.size + shadow_margin, shadowed_by_a_page);
    if (const long error = kernel(SYS_mprotect, shadow_of(block.begin), guarded / granule, writable))
        return error;
    if (old_size != 0) {
        const std::size_t kept = old_size / granule * granule;
        unpoison(block.begin + kept, round_up(old_size + shadow_margin, shadowed_by_a_page) - kept);
    }
    const std::size_t whole = block.size / granule * granule;
    poison(block.begin + whole, guarded - whole, Poison::heap);
    unpoison(block.begin + whole, block.size - whole);
    return 0;
}

void unmap(const LargeBlock& block) {
    kernel(SYS_munmap, block.begin, block.capacity);
    if (process.checked)
        kernel(SYS_munmap, shadow_of(block.begin), block.capacity / granule);
    std::memset(&committed(block.begin), 0, block.capacity / chunk_bytes);
    reserved_bytes -= block.capacity;
    heap_state.live_bytes -= block.committed;
}

// Another thread must not see the pages before they are filled.
long fill_and_open(char* begin, std::size_t size, unsigned char byte) {
    if (byte == 0 || __libc_single_threaded != 0) {
        const long error = kernel(SYS_mprotect, begin, size, writable);
        if (error == 0 && byte != 0)
            std::memset(begin, byte, size);
        return error;
    }
    const long filled = try_to_map_pages(0, size, writable);
    if (filled < 0)
        return filled;
    std::memset(reinterpret_cast<char*>(filled), byte, size);
    return kernel(SYS_mremap, filled, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, begin);
}

} // namespace

void* allocate_large_block(std::size_t size, Contents contents, std::size_t alignment) {
    if (committed_chunks == nullptr)
        committed_chunks = reinterpret_cast<bool*>(map_pages(0, large_blocks_bytes / chunk_bytes, writable));
    const std::size_t capacity = round_up(size + std::min(size / 8, 16 * mebibyte), shadowed_by_a_page);
    const std::uintptr_t begin = take_addresses(capacity, alignment);
    LargeBlock& block =
        blocks[block_count++] = {reinterpret_cast<char*>(begin), size, capacity, 0, contents, false};
    reserved_bytes += capacity;
    if (try_to_map_pages(begin, capacity, contents == Contents::zero ? PROT_READ : PROT_NONE) < 0 ||
        (process.checked && map_shadow(begin, capacity, PROT_NONE) < 0) || guard_end(block, 0) < 0)
        fail_cell(Reason::refused_memory);
    return block.begin;
}

bool grow_large_block(void* begin, std::size_t size) {
    LargeBlock& block = block_starting_at(begin, Reason::use_after_free);
    if (size < block.size || size + shadow_margin > block.capacity || block.contents == Contents::zero)
        return false;
    const std::size_t old_size = block.size;
    block.size = size;
    if (guard_end(block, old_size) < 0)
        fail_cell(Reason::refused_memory);
    return true;
}

std::size_t size_of_large_block(void* begin) { return block_starting_at(begin, Reason::use_after_free).size; }

void release_large_block(void* begin) {
    LargeBlock& block = block_starting_at(begin, Reason::double_free);
    unmap(block);
    std::copy(&block + 1, blocks + block_count--, &block);
}

void release_large_blocks() {
    while (block_count != 0)
        unmap(blocks[--block_count]);
    next_address = large_blocks_address;
}

std::span<LargeBlock> large_blocks() { return {blocks, block_count}; }

LargeBlock* large_block_at(std::uintptr_t address) {
    LargeBlock* const block = std::partition_point(
        blocks, blocks + block_count, [&](const LargeBlock& each) { return end_of(each) <= address; });
    return block != blocks + block_count && address_of(block->begin) <= address ? block : nullptr;
}

bool was_freed_large_block(std::uintptr_t address) {
    const auto is_beside = [&](const LargeBlock& block) {
        return address + gap_bytes / 2 >= address_of(block.begin) && address < end_of(block) + gap_bytes / 2;
    };
    return address < next_address && std::none_of(blocks, blocks + block_count, is_beside);
}

bool is_committed(const char* address) { return committed(address); }

bool commit_large_block(const char* address) {
    if (!among_large_blocks(address_of(address)))
        return false;
    const HeapLock lock;
    LargeBlock* const block = large_block_at(address_of(address));
    if (block == nullptr || address >= block->begin + round_up(block->size, chunk_bytes))
        return false;
    char* const begin = block->begin + (address - block->begin) / chunk_bytes * chunk_bytes;
    if (committed(begin)) // by another thread
        return true;
    // A block that is being filled from its start gets several chunks for each fault.
    const bool in_a_run = block->committed == static_cast<std::size_t>(begin - block->begin);
    const std::size_t wanted =
        in_a_run ? std::clamp(block->committed / 4, chunk_bytes, 64 * chunk_bytes) : chunk_bytes;
    std::size_t size = 0;
    for (; size < wanted && begin + size < block->begin + block->size && !committed(begin + size);
         size += chunk_bytes)
        committed(begin + size) = true;
    count_heap_bytes(size);
    block->committed += size;
    if (fill_and_open(begin, size, block->contents == Contents::zero ? 0 : live().unset[0]) < 0)
        fail_cell(Reason::refused_memory);
    return true;
}

} // namespace pest::worker
