#pragma once

#include <cstdint>
#include <span>

namespace pest {

// Calls use(index) for each bit that is set.
template <class Use> void for_each_bit(std::span<const std::uint64_t> words, Use use) {
    for (std::size_t word = 0; word < words.size(); ++word)
        for (std::uint64_t bits = words[word]; bits != 0; bits &= bits - 1)
            use(word * 64 + __builtin_ctzll(bits));
}

} // namespace pest
