// t-way combinatorial testing, built greedily one test at a time, as AETG and the density algorithm do. A
// factor is the n-th question at one site, so factors are found as the model asks, and combinations that it
// cannot make are never waited for. When nothing new is covered any more, a fresh covering array begins.
#include <algorithm>
#include <array>
#include <bit>
#include <pest/strategy.hpp>
#include <unordered_map>

namespace {

// Sets of levels, by keys that are already random. With a look-up for every pair of choices in every test, a
// table of nodes would spend most of the strategy's time on cache misses.
class LevelSets {
  public:
    // References last until more than this many further keys have been added.
    void reserve(std::size_t more) {
        if (2 * (size_ + more) <= slots_.size())
            return;
        const std::vector<Slot> old =
            std::exchange(slots_, std::vector<Slot>(std::bit_ceil(2 * (size_ + more))));
        size_ = 0;
        for (const Slot& slot : old)
            if (slot.key != 0)
                (*this)[slot.key] = slot.levels;
    }

    std::uint64_t& operator[](std::uint64_t key) {
        std::size_t at = key >> 1U & (slots_.size() - 1);
        for (key |= 1U; slots_[at].key != key && slots_[at].key != 0;)
            at = (at + 1) & (slots_.size() - 1);
        size_ += std::exchange(slots_[at].key, key) == 0 ? 1 : 0;
        return slots_[at].levels;
    }

    std::size_t size() const { return size_; }

  private:
    struct Slot {
        std::uint64_t key = 0;
        std::uint64_t levels = 0;
    };
    std::vector<Slot> slots_;
    std::size_t size_ = 0;
};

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
            asked_.clear();
            ++idle_tests_;
            tests.add(model_.make_test(*this));
            if (idle_tests_ > patience || covered_.size() > most_entries) {
                covered_ = {};
                covered_with_.clear();
                idle_tests_ = 0;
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

    std::int64_t draw(const pest::Choice& choice) override {
        const std::uint64_t repeat = asked_[choice.site]++;
        if (repeat >= repeats_as_factors || choice.low == choice.high)
            return random_.integer(choice.low, choice.high);
        const std::uint64_t factor = pest::Random(repeat << 32U | choice.site)();
        const std::size_t levels =
            std::min<std::uint64_t>(pest::span_of(choice), (choice.ordered ? max_levels_ : most_levels) - 1) +
            1;

        rows_.clear();
        covered_.reserve(most_rows);
        const std::size_t first = settings_.size() - std::min(settings_.size(), reach[strength_ - 1]);
        collect_rows(first, std::min(strength_ - 1, settings_.size()), factor);
        Counts& covered_with = covered_with_[factor];
        const std::size_t level = best_level(levels, covered_with);

        for (const Row& row : rows_) {
            if ((*row.levels >> level & 1U) != 0)
                continue;
            *row.levels |= std::uint64_t{1} << level;
            idle_tests_ = 0;
            ++covered_with[level];
            for (std::size_t member = 0; member < row.size; ++member)
                ++*settings_[row.members[member]].covered;
        }
        settings_.push_back({pest::Random(factor + level)(), &covered_with[level]});
        return value_in(choice, level, levels);
    }

    // A row for each way to take `left` more of the settings from `from` on.
    void collect_rows(std::size_t from, std::size_t left, std::uint64_t key) {
        if (left == 0) {
            building_.levels = &covered_[key];
            rows_.push_back(building_);
            return;
        }
        ++building_.size;
        for (std::size_t at = from; at + left <= settings_.size(); ++at) {
            building_.members[building_.size - 1] = at;
            collect_rows(at + 1, left - 1, key + settings_[at].key);
        }
        --building_.size;
    }

    // The level that covers the most now; among equals, the one with the most left to cover later.
    std::size_t best_level(std::size_t levels, const Counts& covered_with) {
        Counts gain{};
        for (const Row& row : rows_)
            for (std::uint64_t open = ~*row.levels & UINT64_MAX >> (64 - levels); open != 0; open &= open - 1)
                ++gain[std::countr_zero(open)];
        const auto merit = [&](std::size_t level) { return std::pair(gain[level], ~covered_with[level]); };
        std::size_t best = 0;
        for (std::size_t level = 1, ties = 1; level < levels; ++level) {
            if (merit(level) > merit(best)) {
                best = level;
                ties = 1;
            } else if (merit(level) == merit(best) && random_.one_in(++ties)) {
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

    // A factor at a level, in the test being made.
    struct Setting {
        std::uint64_t key;
        std::uint32_t* covered; // how many covered combinations it is in
    };

    // t - 1 settings, and the levels of the present factor that have been seen with them.
    struct Row {
        std::uint64_t* levels = nullptr;
        std::array<std::uint32_t, reach.size() - 1> members{};
        std::uint32_t size = 0;
    };

    const pest::InputModel& model_;
    pest::Random random_;
    std::size_t strength_;
    std::size_t max_levels_;
    LevelSets covered_;
    std::unordered_map<std::uint64_t, Counts> covered_with_;
    std::unordered_map<std::uint32_t, std::size_t> asked_;
    std::vector<Setting> settings_;
    std::vector<Row> rows_;
    Row building_;
    std::size_t idle_tests_ = 0;
};

const pest::Register<Combinatorial> combinatorial({
    .name = "combinatorial",
    .summary = "covers every combination of the values of any t choices",
    .parameters = {{"t", "2", "the strength, from 1 to 6"},
                   {"levels", "16", "a range with more values is cut into this many classes"}},
});

} // namespace
