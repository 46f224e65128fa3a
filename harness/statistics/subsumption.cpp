#include "statistics/subsumption.hpp"

#include "base/bits.hpp"
#include "base/hash.hpp"
#include "base/parallel.hpp"

namespace pest {

void Subsumption::add(std::span<const std::uint64_t> kills, std::size_t words, unsigned jobs) {
    constexpr std::size_t most_remembered = std::size_t{1} << 18U;
    std::vector<std::uint64_t> rows(words * 64 * words_); // by test
    parallel_for(words, jobs, [&](std::size_t word, unsigned) {
        for (std::size_t fault = 0; fault < killed_with_.size(); ++fault)
            for_each_bit(kills.subspan(fault * words + word, 1), [&](std::size_t bit) {
                rows[(word * 64 + bit) * words_ + fault / 64] |= std::uint64_t{1} << fault % 64;
            });
    });
    if (seen_.size() > most_remembered)
        seen_.clear();
    std::vector<std::uint64_t> fresh(words);
    for (std::size_t test = 0; test < words * 64; ++test)
        if (seen_
                .insert(
                    Hash().add({reinterpret_cast<const char*>(&rows[test * words_]), words_ * 8}).number())
                .second)
            fresh[test / 64] |= std::uint64_t{1} << test % 64;

    parallel_for(killed_with_.size(), jobs, [&](std::size_t fault, unsigned) {
        std::vector<std::uint64_t>& others = killed_with_[fault];
        for (std::size_t word = 0; word < words; ++word) {
            const std::uint64_t tests = kills[fault * words + word] & fresh[word];
            for_each_bit({&tests, 1}, [&](std::size_t bit) {
                others.resize(words_, ~std::uint64_t{0});
                const std::uint64_t* row = &rows[(word * 64 + bit) * words_];
                for (std::uint64_t& other : others)
                    other &= *row++;
            });
        }
    });
}

void Subsumption::add(const std::vector<std::vector<bool>>& kills) {
    const std::size_t words = kills.empty() ? 0 : kills.front().size() / 64 + 1;
    std::vector<std::uint64_t> bits(kills.size() * words);
    for (std::size_t fault = 0; fault < kills.size(); ++fault)
        for (std::size_t test = 0; test < kills[fault].size(); ++test)
            bits[fault * words + test / 64] |= std::uint64_t{kills[fault][test]} << test % 64;
    add(bits, words, 1);
}

bool Subsumption::subsumed(std::size_t fault) const {
    const auto implies = [&](std::size_t a, std::size_t b) {
        return killed(a) && (killed_with_[a][b / 64] >> b % 64 & 1U) != 0;
    };
    for (std::size_t other = 0; other < killed_with_.size(); ++other)
        if (implies(other, fault) && (!implies(fault, other) || other < fault))
            return true;
    return false;
}

} // namespace pest
