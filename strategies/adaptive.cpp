// Adaptive random testing with a fixed-size candidate set (Chen, Leung and Mak): of several random
// candidates, run the one that is farthest from its nearest earlier test. Old tests are forgotten, so that
// the cost of a test is bounded.
#include "flat_map.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <pest/strategy.hpp>

namespace {

// An axis is the n-th question at one site. A quantity is scaled to [0, 1], an alternative is its number, and
// a question that was not asked is -1; no axis adds more than 1 to a distance.
constexpr std::size_t max_axes = 64;
using Point = std::array<float, max_axes>;

// Points side by side, so that one instruction measures an axis of them all.
struct alignas(64) PointBlock {
    static constexpr std::size_t size = 16;
    using Lanes = float __attribute__((vector_size(size * sizeof(float))));
    Lanes axes[max_axes];
};

// Squared. Gives up once the point is known to be no farther than `to_beat`. Every processor makes the same
// additions in the same order, and so the same tests.
__attribute__((target_clones("avx512f", "avx2", "default"))) float
nearest_distance(const PointBlock* block, std::size_t blocks, const Point& point, std::size_t axes,
                 float to_beat) {
    constexpr std::size_t chains = 8;
    const PointBlock::Lanes one = PointBlock::Lanes{} + 1;
    float least = std::numeric_limits<float>::max();
    for (; blocks > 0 && least > to_beat; --blocks, ++block) {
        PointBlock::Lanes sums[chains]{};
        for (std::size_t axis = 0; axis < axes; axis += chains) {
            for (std::size_t chain = 0; chain < chains; ++chain) {
                const auto difference = point[axis + chain] - block->axes[axis + chain];
                const auto square = difference * difference;
                sums[chain] += square < one ? square : one;
            }
        }
        const auto distances =
            ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
        // Distances are not negative, so their bits order them too, and that reduction is vectorised.
        std::array<std::int32_t, PointBlock::size> bits;
        std::memcpy(&bits, &distances, sizeof bits);
        std::int32_t lowest = INT32_MAX;
        for (const std::int32_t lane : bits)
            lowest = std::min(lowest, lane);
        least = std::min(least, std::bit_cast<float>(lowest));
    }
    return least;
}

class AdaptiveRandom : public pest::Strategy, pest::Choices {
  public:
    explicit AdaptiveRandom(const pest::Setup& setup)
        : model_(setup.model()), random_(setup.seed), candidates_(setup.integer("candidates", 1, 1000)),
          memory_(setup.integer("memory", 1, 1'000'000)) {}

    void next(pest::Tests& tests, std::size_t count) override {
        for (; count > 0; --count)
            tests.add(farthest_candidate());
    }

  private:
    struct Site {
        std::array<std::uint8_t, max_axes> axes{};
        std::uint32_t axis_count = 0;
        std::uint32_t asked = 0;   // by the last candidate that asked here
        std::size_t candidate = 0; // that one
    };

    std::string farthest_candidate() {
        std::string best;
        Point best_point{};
        float best_distance = -1;
        for (std::size_t left = made_ == 0 ? 1 : candidates_; left > 0; --left) {
            ++candidate_;
            point_.fill(-1);
            std::string test = model_.make_test(*this);
            const float distance =
                nearest_distance(earlier_.data(), earlier_.size(), point_, axes_, best_distance);
            if (distance > best_distance) {
                best = std::move(test);
                best_point = point_;
                best_distance = distance;
            }
        }
        remember(best_point);
        return best;
    }

    std::int64_t draw(const pest::Choice& choice) override {
        const std::int64_t value = random_.integer(choice.low, choice.high);
        Site& site = sites_[pest::Random(choice.site)()];
        site.asked = std::exchange(site.candidate, candidate_) == candidate_ ? site.asked : 0;
        if (site.asked == site.axis_count) {
            if (axes_ == max_axes)
                return value;
            site.axes[site.axis_count++] = axes_++;
        }
        const auto offset = static_cast<float>(pest::span_of({choice.low, value}));
        const std::uint64_t span = choice.ordered ? std::max<std::uint64_t>(pest::span_of(choice), 1) : 1;
        point_[site.axes[site.asked++]] = offset / static_cast<float>(span);
        return value;
    }

    // The last point also fills the rest of its block.
    void remember(const Point& point) {
        const std::size_t place = made_++ % memory_;
        const std::size_t count = std::min(made_, memory_);
        earlier_.resize((count + PointBlock::size - 1) / PointBlock::size);
        const std::size_t first = place % PointBlock::size;
        for (std::size_t lane = first; lane < (place + 1 == count ? PointBlock::size : first + 1); ++lane)
            for (std::size_t axis = 0; axis < max_axes; ++axis)
                earlier_[place / PointBlock::size].axes[axis][lane] = point[axis];
    }

    const pest::InputModel& model_;
    pest::Random random_;
    std::size_t candidates_;
    std::size_t memory_;
    pest::FlatMap<Site> sites_;
    std::size_t axes_ = 0;
    std::size_t candidate_ = 0;
    Point point_{}; // of that candidate
    std::vector<PointBlock> earlier_;
    std::size_t made_ = 0;
};

const pest::Register<AdaptiveRandom> adaptive_random({
    .name = "adaptive",
    .summary = "adaptive random testing: the random candidate farthest from the earlier tests",
    .parameters = {{"candidates", "10", "candidates for each test"},
                   {"memory", "256", "how many of the latest tests to keep away from"}},
});

} // namespace
