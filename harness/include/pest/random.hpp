// Seeded randomness that is the same on every machine. Making a Random costs nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace pest {

class Random {
  public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::int64_t integer(std::int64_t low, std::int64_t high); // uniform, inclusive
    double real();                                             // uniform in [0, 1)

    // Uniform below `count`, which is not 0.
    std::size_t index(std::size_t count) {
        return static_cast<std::size_t>(integer(0, static_cast<std::int64_t>(count) - 1));
    }
    bool one_in(std::size_t count) { return index(count) == 0; }

    template <class List> auto& pick(List& list) { return list[index(list.size())]; }
    template <class List> void shuffle(List& list) {
        for (std::size_t left = list.size(); left > 1; --left)
            std::swap(list[left - 1], list[index(left)]);
    }

    // 64 bits from SplitMix64. With the three names below, this is an engine for Boost's distributions.
    std::uint64_t operator()() {
        std::uint64_t bits = state_ += 0x9e3779b97f4a7c15U;
        bits = (bits ^ bits >> 30U) * 0xbf58476d1ce4e5b9U;
        bits = (bits ^ bits >> 27U) * 0x94d049bb133111ebU;
        return bits ^ bits >> 31U;
    }
    using result_type = std::uint64_t;
    static constexpr result_type min() { return 0; }
    static constexpr result_type max() { return UINT64_MAX; }

  private:
    std::uint64_t state_;
};

} // namespace pest
