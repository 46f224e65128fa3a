#include "runtime/worker/heap.hpp"

#include <atomic>
#include <cerrno>
#include <sys/mman.h>
#include <sys/single_threaded.h>

// AddressSanitizer's, whose allocator takes the place of this one.
#pragma GCC visibility push(default)
extern "C" {
[[gnu::weak]] std::size_t __sanitizer_get_current_allocated_bytes();
[[gnu::weak]] int __sanitizer_install_malloc_and_free_hooks(void (*)(const void*, std::size_t),
                                                            void (*)(const void*));
}
#pragma GCC visibility pop

namespace pest::worker {

ZeroZone heap_zone;
HeapState heap_state;
bool heap_used = false;

namespace {

constexpr std::size_t unit = 16;
constexpr std::size_t arena_bytes = __PEST_HEAP_BYTES;

// Apart from the block's bytes, so that a freed block keeps them, and damage to it is noticed.
struct Header {
    enum State : std::uint32_t { used = 0x75736564, freed = 0x66726565, aligned = 0x616c6967 };
    std::size_t size; // as asked for; for `aligned`, the distance from the block that holds it
    std::uint32_t next_free;
    State state;
};
static_assert(sizeof(Header) == unit);

std::size_t byte_limit = gibibyte;

class HeapLock {
  public:
    HeapLock() {
        while (__libc_single_threaded == 0 && held.exchange(true, std::memory_order_acquire))
            kernel(SYS_sched_yield);
        heap_used = true;
    }
    ~HeapLock() { held.store(false, std::memory_order_release); }
    HeapLock(const HeapLock&) = delete;
    HeapLock& operator=(const HeapLock&) = delete;

  private:
    static inline std::atomic<bool> held = false;
};

struct SizeClass {
    unsigned index;
    std::size_t capacity;
};

// Steps of 16 bytes up to 128, then four to each doubling.
SizeClass class_of(std::size_t size) {
    const std::size_t last = size - (size != 0 ? 1 : 0);
    const unsigned shift = last < 128 ? 4 : std::bit_width(last) - 3;
    return {static_cast<unsigned>((shift - 4) * 4 + (last >> shift)), ((last >> shift) + 1) << shift};
}

void count_bytes(std::size_t size) {
    if (size > byte_limit || heap_state.live_bytes + size > byte_limit)
        end_cell(__pest_limited);
    heap_state.live_bytes += size;
}

void* allocate(std::size_t size) {
    const HeapLock lock;
    if (heap_state.top == nullptr) { // libraries allocate before the worker starts
        heap_zone.map(heap_address, arena_bytes);
        // A cell that fills the heap spends most of its time in page faults.
        constexpr std::size_t small_heap = std::size_t{8} << 20U;
        kernel(SYS_madvise, heap_address + small_heap, arena_bytes - small_heap, MADV_HUGEPAGE);
        heap_state.top = heap_zone.begin();
    }
    count_bytes(size);
    const auto [index, capacity] = class_of(size);
    Header* header = nullptr;
    if (const std::uint32_t reused = heap_state.free_blocks[index]) {
        header = reinterpret_cast<Header*>(heap_address + reused * unit) - 1;
        if (header->state != Header::freed)
            end_cell(__pest_crashed, SIGABRT);
        heap_state.free_blocks[index] = header->next_free;
        std::memset(header + 1, 0, capacity);
    } else {
        header = reinterpret_cast<Header*>(heap_state.top);
        if (capacity + unit > static_cast<std::size_t>(heap_zone.end() - heap_state.top))
            end_cell(__pest_limited);
        heap_state.top += unit + capacity;
        heap_zone.use_up_to(heap_state.top);
    }
    *header = {size, 0, Header::used};
    return header + 1;
}

// As the C library does, ends the program on a block that is not in use.
Header* header_of(void* block) {
    const auto address = reinterpret_cast<std::uintptr_t>(block);
    if (address <= heap_address || block > heap_state.top || address % unit != 0)
        end_cell(__pest_crashed, SIGABRT);
    Header* header = static_cast<Header*>(block) - 1;
    if (header->state == Header::aligned)
        header -= header->size / unit;
    if (header->state != Header::used || header->size > byte_limit)
        end_cell(__pest_crashed, SIGABRT);
    return header;
}

void release(void* block) {
    if (block == nullptr)
        return;
    const HeapLock lock;
    Header* const header = header_of(block);
    std::uint32_t& first_free = heap_state.free_blocks[class_of(header->size).index];
    heap_state.live_bytes -= header->size;
    header->next_free = first_free;
    header->state = Header::freed;
    first_free = (reinterpret_cast<std::uintptr_t>(header + 1) - heap_address) / unit;
}

std::size_t usable_size(void* block) {
    const Header* const header = header_of(block);
    return header->size - (static_cast<char*>(block) - reinterpret_cast<const char*>(header + 1));
}

void* allocate_aligned(std::size_t alignment, std::size_t size) {
    if (alignment <= unit || size > byte_limit)
        return allocate(size);
    alignment = std::bit_ceil(std::min(alignment, arena_bytes));
    auto* const holder = static_cast<char*>(allocate(size + alignment));
    const std::size_t distance = alignment - reinterpret_cast<std::uintptr_t>(holder) % alignment;
    reinterpret_cast<Header*>(holder + distance)[-1] = {distance, 0, Header::aligned};
    return holder + distance;
}

void* reallocate(void* block, std::size_t size) {
    if (block == nullptr)
        return allocate(size);
    const std::size_t old_size = usable_size(block);
    if (size == 0) {
        release(block);
        return nullptr;
    }
    Header* const header = header_of(block);
    if (header + 1 == block && size <= byte_limit && class_of(size).index == class_of(old_size).index) {
        const HeapLock lock;
        heap_state.live_bytes -= old_size;
        count_bytes(size);
        if (size > old_size)
            std::memset(static_cast<char*>(block) + old_size, 0, size - old_size);
        header->size = size;
        return block;
    }
    void* const moved = std::memcpy(allocate(size), block, std::min(size, old_size));
    release(block);
    return moved;
}

} // namespace

void limit_heap(std::size_t bytes) {
    if (__sanitizer_install_malloc_and_free_hooks != nullptr) {
        byte_limit = __sanitizer_get_current_allocated_bytes() + bytes;
        const auto check = [](const void*, std::size_t) {
            if (__sanitizer_get_current_allocated_bytes() > byte_limit)
                end_cell(__pest_limited);
        };
        __sanitizer_install_malloc_and_free_hooks(check, [](const void*) {});
        return;
    }
    release(allocate(0));
    byte_limit = heap_state.live_bytes + bytes + 2 * page_bytes; // and the environment and a stream's buffer
}

void start_cell_heap() {
    heap_state.top = page_end(heap_state.top);
    // Reusing the initialisers' blocks would make their pages cost every cell a copy.
    std::fill(std::begin(heap_state.free_blocks), std::end(heap_state.free_blocks), 0);
    heap_zone.start_at(heap_state.top);
}

} // namespace pest::worker

using namespace pest::worker;

#pragma GCC visibility push(default)
extern "C" {

void* malloc(std::size_t size) noexcept { return allocate(size); }
void free(void* block) noexcept { release(block); }
void* realloc(void* block, std::size_t size) noexcept { return reallocate(block, size); }
void* memalign(std::size_t alignment, std::size_t size) noexcept { return allocate_aligned(alignment, size); }
void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    return allocate_aligned(alignment, size);
}
void* valloc(std::size_t size) noexcept { return allocate_aligned(page_bytes, size); }
void* pvalloc(std::size_t size) noexcept { return allocate_aligned(page_bytes, size + -size % page_bytes); }
std::size_t malloc_usable_size(void* block) noexcept { return block != nullptr ? usable_size(block) : 0; }

void* calloc(std::size_t count, std::size_t size) noexcept {
    std::size_t bytes = 0;
    return allocate(__builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes);
}

int posix_memalign(void** block, std::size_t alignment, std::size_t size) noexcept {
    if (alignment < sizeof(void*) || !std::has_single_bit(alignment))
        return EINVAL;
    *block = allocate_aligned(alignment, size);
    return 0;
}
}
#pragma GCC visibility pop
