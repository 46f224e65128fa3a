#include "holdings.hpp"

#include "chance.hpp"

namespace pest::hunt {
namespace {

constexpr std::size_t pool_size = 16;

float appeal(const Kept& specimen) { return specimen->merit() / static_cast<float>(specimen->turns + 8); }

} // namespace

void Holdings::offer_to_pool(Visitor& visitor, float most_merit, bool pairs, Random& random) {
    // In a long test nearly everything happens together.
    const bool paired =
        pairs && visitor.merit > 0.4 * most_merit && add_companions(visitor.happenings, most_merit);
    if (!std::has_single_bit(++offers_) && !paired)
        return;
    if (pool_.size() < pool_size) {
        pool_.push_back(visitor.kept());
        return;
    }
    Kept& one = random.pick(pool_);
    Kept& other = random.pick(pool_);
    (appeal(one) < appeal(other) ? one : other) = visitor.kept();
}

// They begin again when the best test has become much better, and so simpler.
bool Holdings::add_companions(std::span<const std::uint64_t> happenings, float most_merit) {
    if (!companions_ || most_merit > 1.3 * paired_merit_) {
        companions_ = std::make_unique<Happenings>();
        paired_merit_ = most_merit;
    }
    std::uint64_t* known = companions_->data();
    std::uint64_t unknown = 0;
    for (const std::uint64_t happened : happenings) {
        unknown |= happened & ~*known;
        *known++ |= happened;
    }
    return unknown != 0;
}

const Kept& Holdings::choose(bool drawn, Random& random) const {
    const Kept* chosen = &best;
    if (champion && percent(25, random)) {
        chosen = &champion;
    } else if (!pool_.empty() && percent(50, random)) {
        const Kept& one = random.pick(pool_);
        const Kept& other = random.pick(pool_);
        chosen = appeal(one) > appeal(other) ? &one : &other;
    }
    if (random.real() * (*chosen)->cost > 3 * best->cost)
        chosen = &best;
    return drawn && (*chosen)->draws.empty() && best_drawn ? best_drawn : *chosen;
}

} // namespace pest::hunt
