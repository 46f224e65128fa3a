// The tests that one feature keeps as parents.
#pragma once

#include "specimen.hpp"

#include <functional>

namespace pest::hunt {

// What a test did, folded. A branch has four bits: only false, only true, both, and equal operands.
using Happenings = std::array<std::uint64_t, 32>;

// A test on its way past its features. It is kept when the first of them wants it.
struct Visitor {
    float cost = 0;
    float depth = 0;
    float merit = 0;
    bool drawn = false;
    std::span<const std::uint64_t> happenings; // the part of them that this program uses
    std::function<Kept()> make_kept;
    Kept made;

    const Kept& kept() { return made ? made : made = make_kept(); }
};

struct Holdings {
    Kept best; // by merit
    Kept best_drawn;
    Kept champion; // nearest to the next feature

    // Takes a sample of its visitors, and with `pairs` each that is the first to show something else too.
    void offer_to_pool(Visitor& visitor, float most_merit, bool pairs, Random& random);

    // With `drawn`, one that has its draws, if there is any.
    const Kept& choose(bool drawn, Random& random) const;

  private:
    bool add_companions(std::span<const std::uint64_t> happenings, float most_merit);

    std::vector<Kept> pool_;
    std::unique_ptr<Happenings> companions_;
    float paired_merit_ = 0; // of the best, when the companions began
    std::uint32_t offers_ = 0;
};

} // namespace pest::hunt
