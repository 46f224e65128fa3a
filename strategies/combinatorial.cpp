// t-way combinatorial testing, built greedily one test at a time, as AETG and the density algorithm do. A
// factor is the n-th question at one site, so factors are found as the model asks, and combinations that it
// cannot make are never waited for. When nothing new is covered any more, a fresh covering array begins.
#include "flat_map.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <pest/strategy.hpp>
#include <span>

namespace {

class Combinatorial : public pest::Strategy, pest::Choices {
  public:
    explicit Combinatorial(const pest::Setup& setup)
        : model_(setup.model()), random_(setup.seed), strength_(setup.integer("t", 1, reach.size())),
          max_levels_(setup.integer("levels", 3, most_levels)) {}

    void next(pest::Tests& tests, std::size_t count) override {
        constexpr std::size_t patience = 32;
        constexpr std::size_t most_entries = std::size_t{1} << 21U;
        for (; count > 0; --count) {
            settings_.clear();
            ++test_;
            ++idle_tests_;
            tests.add(model_.make_test(*this));
            if (idle_tests_ > patience || entries_ > most_entries) {
                sites_ = {};
                factors_.clear();
                entries_ = idle_tests_ = 0;
            }
        }
    }

  private:
    static constexpr std::size_t most_levels = 64;
    static constexpr std::size_t repeats_as_factors = 16; // later questions at the same site are random
    // By t: how many of the factors just before it a factor is combined with.
    static constexpr std::array<std::size_t, 6> reach{0, 64, 32, 16, 12, 12};
    static constexpr std::size_t most_rows = 792; // 12 choose 5, the most that any reach gives
    using Counts = std::array<std::uint32_t, most_levels>;

    // A factor at a level, in the test being made.
    struct Setting {
        std::uint64_t key;
        std::uint32_t* covered; // how many covered combinations it is in
    };

    // t - 1 settings: the sum of their keys, and a bit for the place of each in the window.
    struct Key {
        std::uint64_t sum = 0;
        std::uint64_t members = 0;
    };

    // Such settings, and the levels of the present factor that have been seen with them.
    struct Row {
        std::uint64_t* levels = nullptr;
        std::uint64_t members = 0;
    };

    struct Factor {
        pest::FlatMap<std::uint64_t> covered; // for t - 1 settings, the levels that have been seen with them
        Counts covered_with{};                // how many covered combinations each level is in
    };

    struct Site {
        std::array<Factor*, repeats_as_factors> factors{};
        std::size_t test = 0;  // the last that asked here
        std::size_t asked = 0; // by that one
    };

    std::int64_t draw(const pest::Choice& choice) override {
        Site& site = sites_[pest::Random(choice.site)()];
        site.asked = std::exchange(site.test, test_) == test_ ? site.asked : 0;
        const std::uint64_t repeat = site.asked++;
        if (repeat >= repeats_as_factors || choice.low == choice.high)
            return random_.integer(choice.low, choice.high);
        if (site.factors[repeat] == nullptr)
            site.factors[repeat] = &factors_.emplace_back();
        Factor& factor = *site.factors[repeat];
        const std::size_t levels =
            std::min<std::uint64_t>(pest::span_of(choice), (choice.ordered ? max_levels_ : most_levels) - 1) +
            1;

        const std::span<const Row> rows = open_rows(factor, levels);
        const std::size_t level = best_level(rows, levels, factor.covered_with);
        for (const Row& row : rows) {
            if ((*row.levels >> level & 1U) != 0)
                continue;
            *row.levels |= std::uint64_t{1} << level;
            idle_tests_ = 0;
            ++factor.covered_with[level];
            for (std::uint64_t members = row.members; members != 0; members &= members - 1)
                ++*window()[std::countr_zero(members)].covered;
        }
        const std::uint64_t name = pest::Random(repeat << 32U | choice.site)();
        settings_.push_back({pest::Random(name + level)(), &factor.covered_with[level]});
        return value_in(choice, level, levels);
    }

    // The settings that the present factor is combined with.
    std::span<const Setting> window() const {
        return std::span(settings_).last(std::min(settings_.size(), reach[strength_ - 1]));
    }

    // A row for each way to take t - 1 of those, unless it has been seen with every level.
    std::span<const Row> open_rows(Factor& factor, std::size_t levels) {
        const std::span<const Setting> settings = window();
        keys_count_ = 0;
        collect_keys(settings, 0, std::min(strength_ - 1, settings.size()), {});

        const std::uint64_t all = UINT64_MAX >> (64 - levels);
        const std::size_t before = factor.covered.size();
        factor.covered.reserve(keys_count_);
        std::size_t count = 0;
        for (const auto& [key, members] : std::span(keys_).first(keys_count_)) {
            rows_[count] = {&factor.covered[key], members};
            count += (~*rows_[count].levels & all) != 0 ? 1 : 0;
        }
        entries_ += factor.covered.size() - before;
        return std::span(rows_).first(count);
    }

    // Each way to add `left` more of the settings from `from` on.
    void collect_keys(std::span<const Setting> settings, std::size_t from, std::size_t left, Key taken) {
        std::size_t count = keys_count_;
        if (left == 0)
            keys_[count++] = taken;
        for (std::size_t at = from; left > 0 && at + left <= settings.size(); ++at) {
            const Key more{taken.sum + settings[at].key, taken.members | std::uint64_t{1} << at};
            if (left == 1) {
                keys_[count++] = more;
            } else {
                collect_keys(settings, at + 1, left - 1, more);
                count = keys_count_;
            }
        }
        keys_count_ = count;
    }

    // The level that covers the most now; among equals, the one with the most left to cover later.
    std::size_t best_level(std::span<const Row> rows, std::size_t levels, const Counts& covered_with) {
        // Four levels at a time: the product spreads their bits over four 16-bit counters.
        std::array<std::uint64_t, most_levels / 4> gains{};
        for (std::size_t level = 0; level < levels; level += 4) {
            std::uint64_t counters = 0;
            for (const Row& row : rows)
                counters += (~*row.levels >> level & 0xfU) * 0x2000'4000'8001U & 0x0001'0001'0001'0001U;
            gains[level / 4] = counters;
        }
        const auto score = [&](std::size_t level) {
            return (gains[level / 4] >> level % 4 * 16 & 0xffffU) << 32U | ~covered_with[level];
        };
        std::size_t best = 0;
        for (std::size_t level = 1, ties = 1; level < levels; ++level) {
            if (score(level) > score(best)) {
                best = level;
                ties = 1;
            } else if (score(level) == score(best) && random_.one_in(++ties)) {
                best = level;
            }
        }
        return best;
    }

    // A wide range's levels are its two ends and equal classes of the values between them.
    std::int64_t value_in(const pest::Choice& choice, std::size_t level, std::size_t levels) {
        if (level == 0 || level == levels - 1)
            return level == 0 ? choice.low : choice.high;
        const auto edge = [&](std::size_t classes) {
            const __int128 inner = pest::span_of(choice) - 1;
            return static_cast<std::int64_t>(choice.low + 1 + inner * classes / (levels - 2));
        };
        return random_.integer(edge(level - 1), edge(level) - 1);
    }

    const pest::InputModel& model_;
    pest::Random random_;
    std::size_t strength_;
    std::size_t max_levels_;
    pest::FlatMap<Site> sites_;
    std::deque<Factor> factors_;
    std::size_t entries_ = 0; // of all the factors
    std::vector<Setting> settings_;
    std::array<Key, most_rows> keys_;
    std::size_t keys_count_ = 0;
    std::array<Row, most_rows> rows_;
    std::size_t test_ = 0;
    std::size_t idle_tests_ = 0;
};

const pest::Register<Combinatorial> combinatorial({
    .name = "combinatorial",
    .summary = "covers every combination of the values of any t choices",
    .parameters = {{"t", "2", "the strength, from 1 to 6"},
                   {"levels", "16", "a range with more values is cut into this many classes"}},
});

} // namespace
