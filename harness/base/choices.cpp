#include <algorithm>
#include <pest/choices.hpp>

namespace pest {
namespace {

// A choice's simplest value, and how many lie on each side of it.
struct AroundSimplest {
    std::uint64_t centre, above, below, both;

    explicit AroundSimplest(const Choice& choice)
        : centre(static_cast<std::uint64_t>(clamped(choice, 0))),
          above(static_cast<std::uint64_t>(choice.high) - centre),
          below(centre - static_cast<std::uint64_t>(choice.low)), both(std::min(above, below)) {}
};

} // namespace

std::int64_t value_at_rank(const Choice& choice, std::uint64_t rank) {
    const AroundSimplest around(choice);
    const bool alternating = rank <= 2 * around.both;
    const std::uint64_t distance = alternating ? (rank + 1) / 2 : rank - around.both;
    const bool up = alternating ? rank % 2 == 1 : around.above > around.below;
    return static_cast<std::int64_t>(up ? around.centre + distance : around.centre - distance);
}

std::uint64_t rank_of(const Choice& choice, std::int64_t value) {
    const AroundSimplest around(choice);
    const bool up = value > clamped(choice, 0);
    const auto bits = static_cast<std::uint64_t>(value);
    const std::uint64_t distance = up ? bits - around.centre : around.centre - bits;
    return distance > around.both ? distance + around.both : 2 * distance - (up ? 1 : 0);
}

std::string random_test(const InputModel& model, Random& random) {
    struct Uniform final : Choices {
        Random& random;
        explicit Uniform(Random& random) : random(random) {}
        std::int64_t draw(const Choice& choice) override { return random.integer(choice.low, choice.high); }
    } uniform(random);
    return model.make_test(uniform);
}

std::string random_test(const InputModel& model, Random& random, Draws& made) {
    return record_test(model, made,
                       [&](const Choice& choice) { return random.integer(choice.low, choice.high); });
}

std::string replay_test(const InputModel& model, const Draws& script, Draws& made, Random* fill) {
    constexpr std::size_t look_ahead = 8;
    std::size_t next = 0;
    return record_test(model, made, [&](const Choice& choice) {
        const std::size_t end = std::min(script.size(), next + look_ahead);
        for (std::size_t at = next; at < end; ++at) {
            if (script[at].choice.site == choice.site) {
                next = at + 1;
                return clamped(choice, script[at].value);
            }
        }
        return fill != nullptr ? fill->integer(choice.low, choice.high) : clamped(choice, 0);
    });
}

} // namespace pest
