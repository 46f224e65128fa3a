// Whether one way of testing does better than another by more than chance. Every p is two-sided.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace pest {

constexpr double significance_level = 0.05;

struct MannWhitney {
    double u = 0;   // the pairs in which `a` is greater, a tie counting half
    double a12 = 0; // Vargha and Delaney's effect size: u as a share of all pairs
    double p = 1;
    bool exact = false;
};

// Exact, ties included, up to this many values a side; then normal, corrected for ties and continuity.
constexpr std::size_t exact_mann_whitney_limit = 100;
MannWhitney mann_whitney(std::span<const double> a, std::span<const double> b); // neither is empty

// Holm's step-down adjustment of a family of p-values, in their order.
std::vector<double> holm(std::span<const double> p);

double fisher_exact(std::size_t a_hits, std::size_t a_trials, std::size_t b_hits, std::size_t b_trials);

struct Friedman {
    std::vector<double> mean_ranks;  // 1 is the highest score
    std::optional<double> statistic; // corrected for ties; none if every block is one tie
    std::optional<double> p;
    double critical_difference = 0; // Nemenyi's: mean ranks further apart differ significantly
};

// blocks[b][t] is the score of treatment t in block b. Needs a block and two treatments.
Friedman friedman(const std::vector<std::vector<double>>& blocks);

struct MeanEstimate {
    double mean = 0;
    std::optional<double> low; // Student's 95% interval; none for one value
    std::optional<double> high;
};

// The interval is cut to the range that a value can have.
MeanEstimate estimate_mean(std::span<const double> values, double least, double most);

} // namespace pest
