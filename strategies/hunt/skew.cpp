#include "skew.hpp"

#include "../greybox/edits.hpp"

namespace pest::hunt {
namespace {

// A skew towards "one more item" could go on for as long as the model allows.
constexpr std::size_t most_skewed_draws = 1500;

// `site` gives the same numbers for every question at one site, and `random` new ones.
std::int64_t skewed_alternative(const Choice& choice, Random site, Random& random) {
    const std::uint64_t kind = site();
    const std::int64_t favourite = site.integer(choice.low, choice.high);
    enum { always_one, often_one, half_of_them }; // or else a quarter of them
    if (kind % 4 == always_one)
        return favourite;
    if (kind % 4 == often_one) { // one_in is true for the last alternative
        const std::int64_t end = (kind & 4U) != 0 ? choice.high : favourite;
        return random.one_in(2) ? end : random.integer(choice.low, choice.high);
    }
    std::uint64_t allowed = site();
    if (kind % 4 != half_of_them)
        allowed &= site();
    for (int attempt = 0; attempt < 4; ++attempt) {
        const std::int64_t value = random.integer(choice.low, choice.high);
        if ((allowed >> (static_cast<std::uint64_t>(value) % 64) & 1U) != 0)
            return value;
    }
    return favourite;
}

std::int64_t skewed_quantity(const Choice& choice, Random site, Random& random, const Draws& earlier) {
    switch (site() % 8) {
    case 0:
    case 1:
        return choice.high;
    case 2:
        return greybox::edge_value(choice, site);
    case 3:
        return greybox::edge_value(choice, random);
    case 4:
        return site.integer(choice.low, choice.high);
    case 5:
        return greybox::moved(choice, site.integer(choice.low, choice.high), random.integer(-1, 1));
    case 6:
        return random.one_in(2) ? choice.low : choice.high;
    default:
        for (int attempt = 0; attempt < 4 && !earlier.empty(); ++attempt)
            if (const Draw& other = random.pick(earlier);
                other.choice.ordered && clamped(choice, other.value) == other.value)
                return greybox::moved(choice, other.value, random.one_in(2) ? 0 : random.integer(-1, 1));
        return random.integer(choice.low, choice.high);
    }
}

} // namespace

Skew random_skew(Random& random) { return {random(), 32U << random.index(4)}; }

std::string skewed_test(const InputModel& model, Skew skew, std::span<const Draw> start, Random& random,
                        Draws& made) {
    return record_test(model, made, [&](const Choice& choice) {
        if (made.size() < start.size())
            return clamped(choice, start[made.size()].value);
        Random site(skew.seed + choice.site);
        if (site() % 256 >= skew.strength || made.size() > most_skewed_draws)
            return random.integer(choice.low, choice.high);
        return choice.ordered ? skewed_quantity(choice, site, random, made)
                              : skewed_alternative(choice, site, random);
    });
}

} // namespace pest::hunt
