// Adaptive random testing with a fixed-size candidate set (Chen, Leung and Mak): of several random
// candidates, run the one that is farthest from its nearest earlier test. Old tests are forgotten, so that
// the cost of a test is bounded.
#include <algorithm>
#include <array>
#include <limits>
#include <pest/strategy.hpp>
#include <unordered_map>

namespace {

class AdaptiveRandom : public pest::Strategy {
  public:
    explicit AdaptiveRandom(const pest::Setup& setup)
        : model_(setup.model()), random_(setup.seed), candidates_(setup.integer("candidates", 1, 1000)),
          memory_(setup.integer("memory", 1, 1'000'000)) {}

    void next(pest::Tests& tests, std::size_t count) override {
        for (; count > 0; --count)
            tests.add(farthest_candidate());
    }

  private:
    // An axis is the n-th question at one site. A quantity is scaled to [0, 1], an alternative is its number,
    // and a question that was not asked is -1; no axis adds more than 1 to a distance.
    static constexpr std::size_t max_axes = 64;
    static constexpr std::size_t lanes = 8;
    using Point = std::array<float, max_axes>;

    struct Site {
        std::vector<std::size_t> axes;
        std::size_t candidate = 0; // the last that asked here
        std::size_t asked = 0;     // by that one
    };

    std::string farthest_candidate() {
        std::string best;
        Point best_point{};
        float best_distance = -1;
        for (std::size_t left = earlier_.empty() ? 1 : candidates_; left > 0; --left) {
            std::string test = pest::random_test(model_, random_, draws_);
            const Point point = locate();
            if (const float distance = nearest(point, best_distance); distance > best_distance) {
                best = std::move(test);
                best_point = point;
                best_distance = distance;
            }
        }
        if (earlier_.size() < memory_)
            earlier_.push_back(best_point);
        else
            earlier_[forgotten_++ % memory_] = best_point;
        return best;
    }

    Point locate() {
        Point point;
        point.fill(-1);
        ++candidate_;
        for (const auto& [choice, value] : draws_) {
            Site& site = sites_[choice.site];
            if (std::exchange(site.candidate, candidate_) != candidate_)
                site.asked = 0;
            if (site.asked == site.axes.size()) {
                if (axes_ == max_axes)
                    continue;
                site.axes.push_back(axes_++);
            }
            const auto offset = static_cast<float>(pest::span_of({choice.low, value}));
            const auto span = static_cast<float>(std::max<std::uint64_t>(pest::span_of(choice), 1));
            point[site.axes[site.asked++]] = choice.ordered ? offset / span : offset;
        }
        return point;
    }

    // Squared. Gives up once the point is known to be no farther than `to_beat`.
    float nearest(const Point& point, float to_beat) const {
        float least = std::numeric_limits<float>::max();
        for (const Point& other : earlier_) {
            std::array<float, lanes> sums{};
            for (std::size_t axis = 0; axis < axes_; axis += lanes) {
                for (std::size_t lane = 0; lane < lanes; ++lane) {
                    const float difference = point[axis + lane] - other[axis + lane];
                    sums[lane] += std::min(difference * difference, 1.0F);
                }
            }
            const float distance =
                ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
            least = std::min(least, distance);
            if (least <= to_beat)
                break;
        }
        return least;
    }

    const pest::InputModel& model_;
    pest::Random random_;
    std::size_t candidates_;
    std::size_t memory_;
    pest::Draws draws_;
    std::unordered_map<std::uint32_t, Site> sites_;
    std::size_t axes_ = 0;
    std::size_t candidate_ = 0;
    std::vector<Point> earlier_;
    std::size_t forgotten_ = 0;
};

const pest::Register<AdaptiveRandom> adaptive_random({
    .name = "adaptive",
    .summary = "adaptive random testing: the random candidate farthest from the earlier tests",
    .parameters = {{"candidates", "10", "candidates for each test"},
                   {"memory", "256", "how many of the latest tests to keep away from"}},
});

} // namespace
