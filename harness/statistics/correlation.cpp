#include "statistics/correlation.hpp"

#include "statistics/distributions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

namespace pest {
namespace {

// Judged on the values themselves: rounding leaves a constant such as 0.1 with a tiny variance.
bool has_two_values(std::span<const double> values) {
    return std::adjacent_find(values.begin(), values.end(), std::not_equal_to<>()) != values.end();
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
    return pearson(midranks(x), midranks(y));
}

} // namespace pest
