#include "statistics/survival.hpp"

#include <algorithm>
#include <cmath>

namespace pest {
namespace {

// A step's term in Greenwood's sum. After the last survivor's death there is nothing left to vary.
double greenwood_term(const SurvivalStep& step) {
    const auto left = static_cast<double>(step.at_risk - step.killed);
    return left == 0 ? 0 : static_cast<double>(step.killed) / (static_cast<double>(step.at_risk) * left);
}

} // namespace

std::vector<SurvivalStep> kaplan_meier(std::span<const Lifetime> lifetimes) {
    constexpr double z95 = 1.959963984540054;
    std::vector<Lifetime> sorted(lifetimes.begin(), lifetimes.end());
    std::sort(sorted.begin(), sorted.end(), [](Lifetime a, Lifetime b) { return a.time < b.time; });
    std::vector<SurvivalStep> curve;
    double survival = 1;
    double greenwood = 0;
    std::size_t kills = 0;
    for (std::size_t next = 0; next < sorted.size();) {
        SurvivalStep step{.time = sorted[next].time, .at_risk = sorted.size() - next};
        for (; next < sorted.size() && sorted[next].time == step.time; ++next)
            step.killed += sorted[next].killed ? 1 : 0;
        if (step.killed == 0)
            continue;
        kills += step.killed;
        survival *= static_cast<double>(step.at_risk - step.killed) / static_cast<double>(step.at_risk);
        greenwood += greenwood_term(step);
        step.survival = survival;
        if (survival > 0) {
            const double stretch = std::exp(z95 * std::sqrt(greenwood) / -std::log(survival));
            step.low = std::pow(survival, stretch);
            step.high = std::pow(survival, 1 / stretch);
        } else {
            step.low = 0;
            step.high = 1 - std::pow(0.025, 1 / static_cast<double>(kills));
        }
        curve.push_back(step);
    }
    return curve;
}

RestrictedMean restricted_mean(std::span<const SurvivalStep> curve, double horizon) {
    double area_after = 0;
    double variance = 0;
    double until = horizon;
    for (auto step = curve.rbegin(); step != curve.rend(); ++step) {
        if (step->time > horizon)
            continue;
        area_after += step->survival * (until - step->time);
        variance += area_after * area_after * greenwood_term(*step);
        until = step->time;
    }
    return {until + area_after, std::sqrt(variance)};
}

std::optional<double> median_survival(std::span<const SurvivalStep> curve) {
    constexpr double rounding = 1e-9;
    for (std::size_t i = 0; i < curve.size(); ++i) {
        if (curve[i].survival > 0.5 + rounding)
            continue;
        const bool level = curve[i].survival > 0.5 - rounding && i + 1 < curve.size();
        return level ? (curve[i].time + curve[i + 1].time) / 2 : curve[i].time;
    }
    return std::nullopt;
}

double napfd(std::span<const Lifetime> faults, double tests) {
    double area = 0;
    for (const Lifetime& fault : faults)
        area += fault.killed ? tests - fault.time + 0.5 : 0;
    return area / (tests * static_cast<double>(faults.size()));
}

} // namespace pest
