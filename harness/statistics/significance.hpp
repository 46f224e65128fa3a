// Whether one way of testing does better than another by more than chance. Every p is two-sided.
#pragma once

#include "statistics/permutation.hpp"

#include <optional>
#include <span>
#include <vector>

namespace pest {

struct MannWhitney {
    double u = 0;   // the pairs in which `a` is greater, a tie counting half
    double a12 = 0; // Vargha and Delaney's effect size: u as a share of all pairs
    double p = 1;
    const char* method = "exact"; // or "permutation", which samples, or "normal"
};

// Exact, ties included, up to 100 values a side, and further if one side has fewer.
MannWhitney mann_whitney(std::span<const double> a, std::span<const double> b); // neither is empty

// The lowest p that Mann-Whitney's or Fisher's test can give on samples of these sizes.
double least_two_sample_p(std::size_t a_size, std::size_t b_size);

// Holm's step-down adjustment of a family of p-values, in their order.
std::vector<double> holm(std::span<const double> p);

double fisher_exact(std::size_t a_hits, std::size_t a_trials, std::size_t b_hits, std::size_t b_trials);

// The share of the ranks' variance that ties leave.
double tie_correction(std::span<const double> values);

struct MeanEstimate {
    double mean = 0;
    std::optional<double> low; // Student's 95% interval; none for one value
    std::optional<double> high;
};

// The interval is cut to the range that a value can have.
MeanEstimate estimate_mean(std::span<const double> values, double least, double most);

} // namespace pest
