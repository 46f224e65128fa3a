// Counts distinct values in bounded memory, by adaptive sampling: when the table is full, it keeps only the
// hashes with one more leading zero. What it ends with does not depend on the order of insertion.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pest {

// One to one, so distinct numbers never collide.
constexpr std::uint64_t mix_bits(std::uint64_t bits) {
    bits = (bits + 0x9e3779b97f4a7c15U) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 29U) * 0x94d049bb133111ebU;
    return bits ^ bits >> 32U;
}

// Stands at the start of `bytes(max_slots)` of zeroed memory, of which it touches only what it needs.
struct DistinctHashes {
    std::uint32_t level;
    std::uint32_t count;
    std::uint64_t size; // slots in use; 0 marks an empty one

    static constexpr std::size_t bytes(std::size_t max_slots) {
        return sizeof(DistinctHashes) + max_slots * 8;
    }
    std::uint64_t* slots() { return reinterpret_cast<std::uint64_t*>(this + 1); }
    const std::uint64_t* slots() const { return reinterpret_cast<const std::uint64_t*>(this + 1); }

    // `scratch` has room for max_slots hashes.
    void insert(std::uint64_t hash, std::size_t max_slots, std::uint64_t* scratch) {
        if (size == 0)
            size = 64;
        place(hash == 0 ? 1 : hash);
        while (count > size / 2) {
            const bool full = size == max_slots;
            rebuild(full ? level + 1 : level, full ? size : size * 2, scratch);
        }
    }

    void merge(const DistinctHashes& other, std::size_t max_slots, std::uint64_t* scratch) {
        if (other.level > level)
            rebuild(other.level, max_slots, scratch);
        for (std::size_t slot = 0; slot < other.size; ++slot)
            if (other.slots()[slot] != 0)
                insert(other.slots()[slot], max_slots, scratch);
    }

  private:
    void place(std::uint64_t hash) {
        if (static_cast<std::uint32_t>(__builtin_clzll(hash)) < level)
            return;
        std::size_t slot = hash & (size - 1);
        while (slots()[slot] != 0 && slots()[slot] != hash)
            slot = (slot + 1) & (size - 1);
        count += slots()[slot] == 0;
        slots()[slot] = hash;
    }

    void rebuild(std::uint32_t new_level, std::size_t new_size, std::uint64_t* scratch) {
        const std::size_t old_size = size;
        for (std::size_t slot = 0; slot < old_size; ++slot) {
            scratch[slot] = slots()[slot];
            slots()[slot] = 0;
        }
        level = new_level;
        count = 0;
        size = new_size;
        for (std::size_t slot = 0; slot < old_size; ++slot)
            if (scratch[slot] != 0)
                place(scratch[slot]);
    }
};

} // namespace pest
