// How long a fault survives, when some trials end before they find it.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace pest {

struct Lifetime {
    double time = 0;     // of the kill, or else of the trial's end
    bool killed = false; // otherwise censored
};

// The curve has this height from `time` on; it is 1 before the first step.
struct SurvivalStep {
    double time = 0;
    std::size_t at_risk = 0;
    std::size_t killed = 0;
    double survival = 1;
    double low = 1; // 95%, by Greenwood's variance on the log-log scale; exact binomial once nothing survives
    double high = 1;
};

// A step for each time at which there is a kill.
std::vector<SurvivalStep> kaplan_meier(std::span<const Lifetime> lifetimes);

struct RestrictedMean {
    double mean = 0; // the area under the curve up to the horizon
    double standard_error = 0;
};

RestrictedMean restricted_mean(std::span<const SurvivalStep> curve, double horizon);

// When the curve reaches one half, if it does; the middle of the stretch, if it stays there for a while.
std::optional<double> median_survival(std::span<const SurvivalStep> curve);

// The normalised average percentage of faults detected by one run of `tests` tests, from each fault's
// lifetime: near 1 if every fault fell to the first test, 0 if none fell.
double napfd(std::span<const Lifetime> faults, double tests);

} // namespace pest
