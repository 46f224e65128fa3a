#include "statistics/correlation.hpp"

#include "statistics/distributions.hpp"
#include "statistics/permutation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <pest/random.hpp>
#include <stdexcept>

namespace pest {
namespace {

// Judged on the values themselves: rounding leaves a constant such as 0.1 with a tiny variance.
bool has_two_values(std::span<const double> values) {
    return std::adjacent_find(values.begin(), values.end(), std::not_equal_to<>()) != values.end();
}

// Shifted and scaled so that the inner product of two such lists is their correlation.
std::vector<double> standardised(std::span<const double> values) {
    const double mean = mean_of(values);
    std::vector<double> result(values.begin(), values.end());
    for (double& value : result)
        value -= mean;
    const double length = std::sqrt(std::inner_product(result.begin(), result.end(), result.begin(), 0.0));
    for (double& value : result)
        value /= length;
    return result;
}

// How many different orders these sorted values can stand in; infinite if that is beyond a double.
double distinct_orders(const std::vector<double>& sorted) {
    double orders = 1;
    double equal_so_far = 0;
    for (std::size_t at = 0; at < sorted.size(); ++at) {
        equal_so_far = at > 0 && sorted[at] == sorted[at - 1] ? equal_so_far + 1 : 1;
        orders *= static_cast<double>(at + 1) / equal_so_far;
    }
    return orders;
}

} // namespace

double mean_of(std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::vector<double> midranks(std::span<const double> values) {
    std::vector<double> sorted(values.begin(), values.end());
    std::sort(sorted.begin(), sorted.end());
    std::vector<double> ranks;
    for (const double value : values) {
        const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), value);
        ranks.push_back(static_cast<double>((first - sorted.begin()) + 1 + (last - sorted.begin())) / 2);
    }
    return ranks;
}

Correlation pearson(std::span<const double> x, std::span<const double> y) {
    if (x.size() != y.size())
        throw std::invalid_argument("a correlation needs pairs of values");
    Correlation result{.count = x.size()};
    if (!has_two_values(x) || !has_two_values(y))
        return result;
    const double mean_x = mean_of(x);
    const double mean_y = mean_of(y);
    double xx = 0;
    double yy = 0;
    double xy = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
        xx += (x[i] - mean_x) * (x[i] - mean_x);
        yy += (y[i] - mean_y) * (y[i] - mean_y);
        xy += (x[i] - mean_x) * (y[i] - mean_y);
    }
    const double r = std::clamp(xy / std::sqrt(xx * yy), -1.0, 1.0);
    result.r = r;
    if (x.size() == 2)
        return result;
    const auto degrees = static_cast<double>(x.size() - 2);
    if (std::abs(r) < 1)
        result.t = r * std::sqrt(degrees / ((1 - r) * (1 + r)));
    result.p = result.t ? student_two_sided_p(*result.t, degrees) : 0.0;
    return result;
}

Correlation spearman(std::span<const double> x, std::span<const double> y) {
    const Correlation of_ranks = pearson(midranks(x), midranks(y));
    return {of_ranks.count, of_ranks.r};
}

Correlation pearson_test(std::span<const double> x, std::span<const double> y) {
    constexpr double most_exact_steps = 4e7;
    constexpr double rounding = 1e-12; // must not part two pairings that correlate equally
    Correlation result = pearson(x, y);
    if (!result.p)
        return result;
    std::vector<double> held = standardised(x);
    std::vector<double> moved = standardised(y);
    const auto strength = [&] {
        return std::abs(std::inner_product(held.begin(), held.end(), moved.begin(), 0.0));
    };
    const double observed = strength();
    std::ranges::sort(held);
    std::ranges::sort(moved);
    if (distinct_orders(held) < distinct_orders(moved))
        std::swap(held, moved);
    const double ascending = strength();
    std::ranges::reverse(held);
    const double strongest = std::max(ascending, strength());

    std::size_t pairings = 0;
    std::size_t as_strong = 0;
    std::size_t as_strongest = 0;
    const auto count_pairing = [&] {
        const double own = strength() + rounding;
        ++pairings;
        as_strong += own >= observed ? 1 : 0;
        as_strongest += own >= strongest ? 1 : 0;
    };
    if (distinct_orders(moved) * static_cast<double>(moved.size()) <= most_exact_steps) {
        do
            count_pairing();
        while (std::next_permutation(moved.begin(), moved.end()));
        result.p = static_cast<double>(as_strong) / static_cast<double>(pairings);
        result.least_p = static_cast<double>(as_strongest) / static_cast<double>(pairings);
        return result;
    }
    for (Random random(permutation_seed); pairings < permutation_draws(moved.size()); count_pairing())
        random.shuffle(moved);
    result.p = sampled_p(as_strong, pairings);
    result.least_p = sampled_p(as_strongest, pairings);
    return result;
}

Correlation spearman_test(std::span<const double> x, std::span<const double> y) {
    return pearson_test(midranks(x), midranks(y));
}

} // namespace pest
