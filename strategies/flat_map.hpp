// A map in one array. With a look-up for every choice, or pair of choices, in every test, a table of nodes
// would spend most of a strategy's time on cache misses.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace pest {

// Keys must look random. A reference lasts until the next new key, or as long as `reserve` says.
template <class Value> class FlatMap {
  public:
    // Room for this many further keys.
    void reserve(std::size_t more) {
        while (2 * (size_ + more) > slots_.size())
            grow();
    }

    Value& operator[](std::uint64_t key) {
        Slot* slot = &find(key);
        if (slot->key == 0) [[unlikely]] {
            reserve(1);
            slot = &find(key);
            slot->key = key | 1U;
            ++size_;
        }
        return slot->value;
    }

    std::size_t size() const { return size_; }

  private:
    struct Slot {
        std::uint64_t key = 0;
        Value value{};
    };

    Slot& find(std::uint64_t key) {
        std::size_t at = key >> 1U & mask_;
        while (slots_[at].key != (key | 1U) && slots_[at].key != 0)
            at = (at + 1) & mask_;
        return slots_[at];
    }

    void grow() {
        mask_ = 2 * mask_ + 1;
        for (Slot& old : std::exchange(slots_, std::vector<Slot>(mask_ + 1)))
            if (old.key != 0)
                find(old.key) = std::move(old);
    }

    std::size_t mask_ = 15;
    std::vector<Slot> slots_ = std::vector<Slot>(mask_ + 1);
    std::size_t size_ = 0;
};

} // namespace pest
