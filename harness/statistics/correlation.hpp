// How closely two measurements move together.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace pest {

struct Correlation {
    std::size_t count = 0;   // pairs
    std::optional<double> r; // none for fewer than two pairs, or if either side is constant
    std::optional<double> t; // with count - 2 degrees of freedom; none for two pairs or a perfect fit
    std::optional<double> p; // two-sided; none for two pairs
    double least_p = 0;      // the lowest p that any pairing of these values gives
};

// `x` and `y` have the same length.
Correlation pearson(std::span<const double> x, std::span<const double> y);  // with the p of Student's t
Correlation spearman(std::span<const double> x, std::span<const double> y); // with no p

// The same, with the p of a permutation test, which holds for few values and for ties. It is exact for up to
// ten pairs, and for more if ties leave few pairings.
Correlation pearson_test(std::span<const double> x, std::span<const double> y);
Correlation spearman_test(std::span<const double> x, std::span<const double> y);

// Each value's rank, from 1 for the least; equal values share the mean of their ranks.
std::vector<double> midranks(std::span<const double> values);

double mean_of(std::span<const double> values); // of at least one

} // namespace pest
