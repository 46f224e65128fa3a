#include "statistics/interval.hpp"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <fmt/format.h>

namespace pest {

std::string percent_text(double share) {
    return fmt::format("{:.1f}%", share > 0 && share < 1 ? std::clamp(100 * share, 0.1, 99.9) : 100 * share);
}

Interval exact_interval(double hits, double trials, double confidence) {
    using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    const double tail = (1 - confidence) / 2;
    Interval interval;
    if (hits > 0)
        interval.low = boost::math::ibeta_inv(hits, trials - hits + 1, tail, InDoubles());
    if (hits < trials)
        interval.high = boost::math::ibeta_inv(hits + 1, trials - hits, 1 - tail, InDoubles());
    return interval;
}

Interval exact_interval(Share share, double confidence) {
    return exact_interval(static_cast<double>(share.hits), static_cast<double>(share.trials), confidence);
}

std::optional<double> tests_needed(double fault_size, double confidence) {
    if (fault_size <= 0)
        return std::nullopt;
    return fault_size >= 1 ? 1 : std::ceil(std::log1p(-confidence) / std::log1p(-fault_size));
}

} // namespace pest
