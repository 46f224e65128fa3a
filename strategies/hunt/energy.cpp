#include "energy.hpp"

namespace pest::hunt {
namespace {

constexpr float between = 0.1;

// The sizes seen on the same side of zero as `bit`, as bits from 1 outwards, and the place of `bit` among
// them.
struct Side {
    std::uint32_t seen;
    unsigned step;

    Side(unsigned bit, std::uint64_t all)
        : seen(bit >= zero_size ? all >> zero_size : __builtin_bitreverse64(all) >> (zero_size - 1)),
          step(bit >= zero_size ? bit - zero_size : zero_size - bit) {}

    bool outermost() const { return seen >> step == 1; }
    bool innermost() const { return std::countr_zero(seen & ~1U) == static_cast<int>(step); }
};

} // namespace

float energy_of_count(unsigned bit, std::uint32_t seen) {
    if (bit == taken_bit)
        return energy_of_outcome;
    if (bit == never_bit)
        return 2.5;
    const bool highest = (seen & ~(1U << taken_bit)) >> bit == 1;
    if (highest && bit > 1)
        return 5;
    // Twice is the least that shows state left by an earlier time, and 256 is the first count that a byte
    // loses.
    const auto stands_for = [bit](unsigned count) { return (count_bits(count) >> bit & 1U) != 0; };
    return stands_for(2) || stands_for(256) ? 2 : between;
}

// Only an equality of whole numbers is done with once they have been equal.
bool is_narrowest_unsolved(unsigned bit, std::uint64_t seen, const Branch& branch) {
    const Side side(bit, seen);
    const bool was_equal = (side.seen & 1U) != 0;
    return side.innermost() &&
           (!was_equal || (side.step > 1 && (branch.real || branch.kind == Branch::Kind::order)));
}

float energy_of_gap(unsigned bit, std::uint64_t seen, const Branch& branch) {
    const Side side(bit, seen);
    if (is_narrowest_unsolved(bit, seen, branch))
        return 10;
    if (branch.kind == Branch::Kind::order && side.step <= 1)
        return side.step == 0 ? energy_of_outcome : 8;
    if (side.step == 0)
        return 0; // the outcome says as much
    return side.step == 1 || side.outermost() ? 1 : between;
}

float energy_of_value(unsigned bit, std::uint64_t seen) {
    const Side side(bit, seen);
    if (side.outermost())
        return 7;
    if (side.step == 0)
        return 4;
    // The first sizes that do not fit in 8, 16 and 32 bits, signed and unsigned.
    constexpr std::uint32_t overflowing = 3U << 8U | 3U << 15U | 3U << 24U;
    return (overflowing >> side.step & 1U) != 0 || side.innermost() ? 1 : between;
}

} // namespace pest::hunt
