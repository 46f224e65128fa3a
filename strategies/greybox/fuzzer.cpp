#include "fuzzer.hpp"

#include <algorithm>

namespace pest::greybox {
namespace {

// AFL's: 1, 2, 3, 4-7, 8-15, 16-31, 32-127, and more.
constexpr auto bucket_bits = [] {
    std::array<std::uint8_t, 129> bits{};
    unsigned bit = 1;
    for (const unsigned first : {1, 2, 3, 4, 8, 16, 32, 128}) {
        std::fill(bits.begin() + first, bits.end(), bit);
        bit *= 2;
    }
    return bits;
}();

} // namespace

std::size_t batch_size(std::size_t tests_so_far, std::size_t most) {
    return std::min(most, std::clamp<std::size_t>(tests_so_far / 8, 32, 512));
}

std::vector<StrategyKind::Parameter> fuzzer_parameters() {
    return with_seed_parameters(
        {{"comparisons", "1", "0 turns off the use of values that the program compared"}});
}

Fuzzer::Fuzzer(const Setup& setup)
    : random_(setup.seed), given_(setup), model_(given_.model()),
      use_comparisons_(setup.integer("comparisons", 0, 1) != 0) {}

void Fuzzer::next(Tests& tests, std::size_t count) {
    const bool log =
        use_comparisons_ && given_.waiting() == 0 && !logging() && first_unlogged_ < seeds_.size();
    count = log ? std::min(count, seeds_.size() - first_unlogged_) : batch_size(tests_made_, count);
    batch_.resize(std::max(batch_.size(), count));
    kept_as_.assign(count, none);
    logged_.clear();
    for (std::size_t test = 0; test < count; ++test) {
        if (log) {
            kept_as_[test] = first_unlogged_;
            logged_.push_back(first_unlogged_);
            tests.add(replay_test(model_, seeds_[first_unlogged_++].draws, batch_[test]));
        } else if (given_.waiting() > 0) {
            tests.add(given_.take(batch_[test]));
        } else if (seeds_.empty() || random_.one_in(16)) {
            tests.add(random_test(model_, random_, batch_[test]));
        } else {
            tests.add(mutate(batch_[test]));
        }
    }
    tests_made_ += count;
}

std::string Fuzzer::mutate(Draws& made) {
    const Seed& seed = seeds_[choose_seed()];
    script_ = seed.draws;
    if (!seed.operands.empty() && random_.one_in(8)) {
        equate_operands(script_, random_.pick(seed.operands), random_);
    } else {
        do
            edit_choices(script_, random_.pick(seeds_).draws, random_);
        while (random_.one_in(2));
    }
    return replay_test(model_, script_, made, &random_);
}

// Favoured seeds get half of the turns. Of the rest, later seeds get more, unless they are much slower.
std::size_t Fuzzer::choose_seed() {
    if (!covered_.empty() && random_.one_in(2))
        return cheapest_[random_.pick(covered_)];
    const std::size_t one = random_.index(seeds_.size());
    const std::size_t other = random_.index(seeds_.size());
    const auto [earlier, later] = std::minmax(one, other);
    return seeds_[later].cost <= 2 * seeds_[earlier].cost ? later : earlier;
}

Wanted Fuzzer::wanted() const { return {.hits = !logging(), .comparisons = logging()}; }

void Fuzzer::observe(const Feedback& feedback) {
    buckets_.resize(2 * feedback.branches.size());
    cheapest_.resize(buckets_.size(), none);
    for (std::size_t test = 0; test < feedback.tests.size(); ++test) {
        const Trace& trace = feedback.tests[test];
        if (logging())
            seeds_[logged_[test]].operands = compared_integers(trace);
        else if (adds_coverage(trace))
            favour(keep(test), trace);
    }
}

bool Fuzzer::adds_coverage(const Trace& trace) {
    const auto bucket = [](unsigned count) { return bucket_bits[std::min(count, 128U)]; };
    unsigned fresh = 0;
    for (const Hit& hit : trace.hits)
        fresh |= (bucket(hit.count[0]) & ~buckets_[2 * hit.branch]) |
                 (bucket(hit.count[1]) & ~buckets_[2 * hit.branch + 1]);
    if (fresh == 0)
        return false;
    for (const Hit& hit : trace.hits)
        for (const unsigned side : {0, 1})
            buckets_[2 * hit.branch + side] |= bucket(hit.count[side]);
    return true;
}

void Fuzzer::favour(std::size_t seed, const Trace& trace) {
    for (const Hit& hit : trace.hits)
        seeds_[seed].cost += hit.count[0] + hit.count[1];
    for (const Hit& hit : trace.hits) {
        for (const unsigned side : {0, 1}) {
            std::size_t& best = cheapest_[2 * hit.branch + side];
            if (hit.count[side] == 0)
                continue;
            if (best == none)
                covered_.push_back(2 * hit.branch + side);
            if (best == none || seeds_[seed].cost < seeds_[best].cost)
                best = seed;
        }
    }
}

std::size_t Fuzzer::keep(std::size_t test) {
    if (kept_as_[test] == none) {
        kept_as_[test] = seeds_.size();
        seeds_.push_back({batch_[test], {}, batch_[test].size()});
    }
    return kept_as_[test];
}

} // namespace pest::greybox
