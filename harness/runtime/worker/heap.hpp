// The allocator of the whole process, in an arena at a fixed address. Every block is zero when handed out.
#pragma once

#include "runtime/worker/zero_zone.hpp"

namespace pest::worker {

struct HeapState {
    char* top = nullptr;
    std::size_t live_bytes = 0;
    std::uint32_t free_blocks[128] = {}; // by size class, in units of 16 bytes from the arena's start
};

extern ZeroZone heap_zone;
extern HeapState heap_state;
extern bool heap_used; // since the last restore_heap

// Counts from now on: what libraries have taken so far is not the subject's.
void limit_heap(std::size_t bytes);

// Moves the top to a new page, where each cell's own allocations will start.
void start_cell_heap();

inline void restore_heap(const HeapState& pristine) {
    if (!heap_used)
        return;
    heap_zone.clear_up_to(heap_state.top);
    heap_state = pristine;
    heap_used = false;
}

} // namespace pest::worker
