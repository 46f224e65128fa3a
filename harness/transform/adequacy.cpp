#include "transform/adequacy.hpp"

#include <pest/random.hpp>

namespace pest {
namespace {

std::vector<std::uint32_t> covered_outcomes(const Trace& trace) {
    std::vector<std::uint32_t> outcomes;
    for (const Hit& hit : trace.hits)
        for (const unsigned side : {0, 1})
            if (hit.count[side] != 0)
                outcomes.push_back(2 * hit.branch + side);
    return outcomes;
}

struct CoveredOutcomes {
    std::vector<bool> covered;
    std::size_t count = 0;

    // Returns whether any of them was new.
    bool add(const std::vector<std::uint32_t>& outcomes) {
        const std::size_t before = count;
        if (!outcomes.empty() && outcomes.back() >= covered.size())
            covered.resize(outcomes.back() + 1);
        for (const std::uint32_t outcome : outcomes) {
            count += covered[outcome] ? 0 : 1;
            covered[outcome] = true;
        }
        return count > before;
    }
};

bool ends_badly(Verdict verdict) { return verdict > Verdict::wrong; }

} // namespace

AdequacyMeter::AdequacyMeter(const Batch& batch, const Program& original, const Program& transformed)
    : batch_(batch), original_(batch, original), transformed_(batch, transformed) {}

void AdequacyMeter::add(const Tests& tests) {
    std::vector<Outcomes> before; // copied, since the next run overwrites the traces
    for (const Trace& trace : original_.run(tests, {.hits = true}, 0).tests)
        before.push_back(covered_outcomes(trace));
    const Feedback& after = transformed_.run(tests, {.hits = true}, 0);
    const auto count = [](Share& share, bool hit) {
        ++share.trials;
        share.hits += hit ? 1 : 0;
    };
    for (std::size_t test = 0; test < tests.size(); ++test) {
        // No subject is run where the oracle fails, but every transformation keeps such a failure.
        if (!batch_.valid(test)) {
            if (ends_badly(batch_.oracle_answer(test).verdict))
                count(counted_.true_failures, true);
            continue;
        }
        const Verdict was = original_.verdicts().verdicts[test];
        const Verdict is = transformed_.verdicts().verdicts[test];
        count(counted_.same_answers, is == was);
        if (ends_badly(is))
            count(counted_.true_failures, ends_badly(was));
        kinds_.emplace(std::move(before[test]), covered_outcomes(after.tests[test]));
    }
}

Adequacy AdequacyMeter::measure(std::size_t suites, std::uint64_t seed) const {
    std::vector<const std::pair<Outcomes, Outcomes>*> order;
    CoveredOutcomes feasible;
    for (const auto& kind : kinds_) {
        order.push_back(&kind);
        feasible.add(kind.first);
    }
    Adequacy adequacy = counted_;
    Random random(seed);
    for (std::size_t suite = 0; suite < suites && !order.empty(); ++suite) {
        CoveredOutcomes original;
        CoveredOutcomes transformed;
        for (std::size_t at = 0; at < order.size(); ++at) {
            std::swap(order[at], order[random.integer(at, order.size() - 1)]);
            if (transformed.add(order[at]->second) || at == 0)
                original.add(order[at]->first);
        }
        ++adequacy.adequate_suites.trials;
        adequacy.adequate_suites.hits += original.count == feasible.count ? 1 : 0;
    }
    return adequacy;
}

} // namespace pest
