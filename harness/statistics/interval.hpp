// Counted shares and their exact confidence intervals.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace pest {

struct Share {
    std::uint64_t hits = 0;
    std::uint64_t trials = 0;

    // Empty if there was no trial.
    std::optional<double> rate() const {
        return trials == 0 ? std::nullopt
                           : std::optional(static_cast<double>(hits) / static_cast<double>(trials));
    }
    bool operator==(const Share&) const = default;
};

// To one decimal; neither 0.0% nor 100.0% ever comes from rounding.
std::string percent_text(double share);

struct Interval {
    double low = 0;
    double high = 1;
};

// Clopper and Pearson's two-sided interval; [0, 1] if there was no trial. `hits` may be a mean.
Interval exact_interval(double hits, double trials, double confidence = 0.95);
Interval exact_interval(Share share, double confidence = 0.95);

// How many tests reveal, with this confidence, a fault that fails on this share of them; empty for 0.
std::optional<double> tests_needed(double fault_size, double confidence = 0.95);

} // namespace pest
