#include "rarity.hpp"

#include <algorithm>
#include <bit>

namespace pest::hunt {
namespace {

constexpr std::uint64_t equal_bit = std::uint64_t{1} << 32U;
constexpr std::uint64_t low_half = equal_bit - 1;
constexpr std::uint32_t common_hits = 256;
constexpr std::uint32_t common_fresh_hits = 32;

// Counts up to 4 have a bit each, and larger ones one for each power of two.
std::uint64_t count_bit(unsigned count) {
    static constexpr auto bits = [] {
        std::array<std::uint32_t, 256> table{};
        for (unsigned n = 1; n < table.size(); ++n)
            table[n] = 1U << (n <= 4 ? n - 1 : 1 + std::bit_width(n - 1));
        return table;
    }();
    return count < bits.size() ? bits[count] : 2U << std::bit_width(count - 1);
}

} // namespace

void Rarity::size_for(const Feedback& feedback) {
    branches_ = feedback.branches.size();
    words_.resize(2 * branches_ + feedback.operations);
    last_news_.resize(words_.size());
    feature_at_.resize(64 * words_.size());
}

bool Rarity::note(const Trace& trace, const Visitor& visitor, Random& random) {
    bool held = false;
    ++tests_;
    const auto note_word = [&](std::size_t word, std::uint64_t bits) {
        if (const std::uint64_t rare = bits & ~words_[word].common; rare != 0)
            held |= note_rare(word, rare, visitor, random);
    };
    for (const Hit& hit : trace.hits)
        note_word(2 * hit.branch, count_bit(hit.count[0]) | count_bit(hit.count[1]) << 32U);
    for (std::size_t i = 0; i < trace.approaches.size(); ++i)
        note_word(2 * trace.hits[i].branch + 1, trace.approaches[i].gaps);
    for (const Spread& spread : trace.spreads)
        note_word(2 * branches_ + spread.operation, spread.sizes);
    return held;
}

// A feature holds its best parent, and a sample of the others, which differ in everything else.
bool Rarity::note_rare(std::uint32_t word, std::uint64_t bits, const Visitor& visitor, Random& random) {
    bool held = false;
    const auto [specimen, merit, fresh] = visitor;
    for (; bits != 0; bits &= bits - 1) {
        const std::uint32_t bit = std::countr_zero(bits);
        std::uint32_t& number = feature_at_[64 * word + bit];
        if ((words_[word].seen >> bit & 1U) == 0) {
            words_[word].seen |= std::uint64_t{1} << bit;
            number = features_.size();
            features_.push_back({word, bit, 1, fresh ? 1U : 0U, 0, 1, {specimen}, merit});
            held = true;
            last_news_[word] = tests_;
            continue;
        }
        Feature& feature = features_[number];
        feature.fresh_hits += fresh ? 1 : 0;
        if (++feature.hits >= common_hits || feature.fresh_hits >= common_fresh_hits)
            words_[word].common |= std::uint64_t{1} << bit;
        if (merit > 1.5 * feature.merit) {
            feature.specimens[0] = specimen;
            feature.merit = merit;
            held = true;
        } else if (std::has_single_bit(feature.hits) && feature.hits >= 4) {
            const bool full = feature.held == feature.specimens.size();
            feature.specimens[full ? 1 + random.index(feature.held - 1) : feature.held++] = specimen;
            held = true;
        }
    }
    return held;
}

// Most features only lie between others. What matters is an outcome, the two sides of a boundary, and the
// edge of what has been reached: the narrowest gap, the highest count, the largest value.
double Rarity::worth(const Feature& feature) const {
    const std::uint64_t seen = words_[feature.word].seen;
    const std::uint64_t bit = std::uint64_t{1} << feature.bit;
    const std::uint64_t below = seen & (bit - 1);
    const std::uint64_t above = seen & ~below & ~bit;
    const bool upper = feature.bit >= 32;
    constexpr double between = 0.25;
    if (feature.word >= 2 * branches_)
        return (upper ? above : below) == 0 ? 4 : bit == equal_bit ? 1 : between;
    if (feature.word % 2 == 0) {
        const std::uint64_t half = upper ? ~low_half : low_half;
        return (below & half) == 0 ? 16 : (above & half) == 0 ? 2 : between;
    }
    if (feature.bit >= 31 && feature.bit <= 33)
        return bit == equal_bit ? 16 : 8;
    const bool narrowest = upper ? (below & ~low_half) == 0 : (above & (low_half | equal_bit)) == 0;
    return narrowest ? 8 : (upper ? above : below) == 0 ? 1 : between;
}

// Hits by fresh tests say how rare a feature is. Hits by edits say only how much it has been worked on.
void Rarity::weigh() {
    odds_.clear();
    double sum = 0;
    for (const Feature& feature : features_) {
        const double work = 8 + 0.1 * feature.hits + 0.25 * feature.turns;
        sum += worth(feature) * feature.merit / ((1 + 2 * feature.fresh_hits) * work);
        odds_.push_back(sum);
    }
}

Rarity::Lead Rarity::choose(Random& random) {
    const auto found = std::upper_bound(odds_.begin(), odds_.end() - 1, random.real() * odds_.back());
    Feature& feature = features_[found - odds_.begin()];
    ++feature.turns;
    return {feature.specimens[random.index(feature.held)],
            feature.word < 2 * branches_ ? feature.word / 2 : no_branch};
}

// A comparison is watched until it is exhausted. The longer since an operation showed anything new, the less
// often it is watched.
std::span<const std::uint8_t> Rarity::choose_watched(Random& random) {
    watched_.clear();
    for (std::uint32_t branch = 0; branch < branches_; ++branch)
        watched_.push_back(exhausted(branch) ? 0 : 1);
    for (std::size_t word = 2 * branches_; word < words_.size(); ++word)
        watched_.push_back(
            words_[word].common == 0 || random.index(tests_) < last_news_[word] / 2 + tests_ / 16 ? 1 : 0);
    return watched_;
}

bool Rarity::exhausted(std::uint32_t branch) const {
    const std::uint64_t counts = words_[2 * branch].common;
    return (counts & low_half) != 0 && (counts & ~low_half) != 0 &&
           (words_[2 * branch + 1].common & equal_bit) != 0;
}

} // namespace pest::hunt
