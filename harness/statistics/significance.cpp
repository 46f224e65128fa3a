#include "statistics/significance.hpp"

#include "statistics/correlation.hpp"
#include "statistics/distributions.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace pest {
namespace {

// How often each distinct value occurs, from the least value up.
std::vector<std::size_t> tie_sizes(std::span<const double> values) {
    std::map<double, std::size_t> counts;
    for (const double value : values)
        ++counts[value];
    std::vector<std::size_t> sizes;
    sizes.reserve(counts.size());
    for (const auto& [value, count] : counts)
        sizes.push_back(count);
    return sizes;
}

// The share of the ranks' variance that ties leave.
double tie_correction(std::span<const double> values) {
    const auto spread = [](double count) { return count * count * count - count; };
    double lost = 0;
    for (const std::size_t size : tie_sizes(values))
        lost += spread(size);
    return 1 - lost / spread(values.size());
}

// In how many ways each value of 2U arises when the pooled values are dealt into samples of m and n.
std::vector<double> ways_to_each_u(const std::vector<std::size_t>& ties, std::size_t m, std::size_t n) {
    // ways[i][w]: i of the values dealt so far are in the first sample, and have won w half-pairs.
    std::vector<std::vector<double>> ways(m + 1);
    for (std::size_t i = 0; i <= m; ++i)
        ways[i].resize(2 * i * n + 1);
    ways[0][0] = 1;
    std::size_t dealt = 0;
    for (const std::size_t tie : ties) {
        // From the fullest first sample down, so that no state gains from this tie twice.
        for (std::size_t others = dealt - std::min(m, dealt); others <= std::min(n, dealt); ++others) {
            const std::size_t i = dealt - others;
            double choices = 1;
            for (std::size_t taken = 1; taken <= tie && i + taken <= m; ++taken) {
                choices = choices * static_cast<double>(tie - taken + 1) / static_cast<double>(taken);
                if (others + tie - taken > n)
                    continue;
                const std::size_t gain = taken * (2 * others + tie - taken);
                for (std::size_t won = 0; won <= 2 * i * others; ++won)
                    ways[i + taken][won + gain] += ways[i][won] * choices;
            }
        }
        dealt += tie;
    }
    return ways[m];
}

double log_binomial(double n, double k) {
    return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
}

} // namespace

MannWhitney mann_whitney(std::span<const double> a, std::span<const double> b) {
    std::vector<double> pooled(a.begin(), a.end());
    pooled.insert(pooled.end(), b.begin(), b.end());
    const std::vector<double> ranks = midranks(pooled);
    const auto m = static_cast<double>(a.size());
    const auto n = static_cast<double>(b.size());
    const double u = std::accumulate(ranks.begin(), ranks.begin() + a.size(), 0.0) - m * (m + 1) / 2;
    MannWhitney result{u, u / (m * n), 1, std::max(a.size(), b.size()) <= exact_mann_whitney_limit};
    const double distance = std::abs(u - m * n / 2);
    if (distance == 0)
        return result;
    if (!result.exact) {
        const double deviation = std::sqrt(tie_correction(pooled) * m * n * (m + n + 1) / 12);
        result.p = normal_two_sided_p((distance - 0.5) / deviation);
        return result;
    }
    const std::vector<double> ways = ways_to_each_u(tie_sizes(pooled), a.size(), b.size());
    double as_far = 0;
    for (std::size_t doubled = 0; doubled < ways.size(); ++doubled)
        if (std::abs(static_cast<double>(doubled) - m * n) >= 2 * distance)
            as_far += ways[doubled];
    result.p = as_far / std::accumulate(ways.begin(), ways.end(), 0.0);
    return result;
}

std::vector<double> holm(std::span<const double> p) {
    std::vector<std::size_t> order(p.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](std::size_t x, std::size_t y) { return p[x] < p[y]; });
    std::vector<double> adjusted(p.size());
    double floor = 0;
    for (std::size_t step = 0; step < p.size(); ++step) {
        floor = std::clamp(p[order[step]] * static_cast<double>(p.size() - step), floor, 1.0);
        adjusted[order[step]] = floor;
    }
    return adjusted;
}

double fisher_exact(std::size_t a_hits, std::size_t a_trials, std::size_t b_hits, std::size_t b_trials) {
    const std::size_t hits = a_hits + b_hits;
    const auto log_ways = [&](std::size_t in_a) {
        return log_binomial(a_trials, in_a) + log_binomial(b_trials, hits - in_a);
    };
    const double log_all_ways = log_binomial(a_trials + b_trials, hits);
    const double observed = log_ways(a_hits) + 1e-7; // rounding must not part two equally likely tables
    double as_rare = 0;
    double all = 0;
    for (std::size_t in_a = hits - std::min(hits, b_trials); in_a <= std::min(hits, a_trials); ++in_a) {
        const double ways = log_ways(in_a);
        const double chance = std::exp(ways - log_all_ways);
        all += chance;
        as_rare += ways <= observed ? chance : 0;
    }
    return as_rare / all;
}

Friedman friedman(const std::vector<std::vector<double>>& blocks) {
    const std::size_t treatments = blocks.front().size();
    const auto k = static_cast<double>(treatments);
    const auto n = static_cast<double>(blocks.size());
    Friedman result{.mean_ranks = std::vector<double>(treatments)};
    double untied = 0;
    for (const std::vector<double>& scores : blocks) {
        const std::vector<double> ranks = midranks(scores);
        for (std::size_t t = 0; t < treatments; ++t)
            result.mean_ranks[t] += k + 1 - ranks[t];
        untied += tie_correction(scores) / n;
    }
    double squares = 0;
    for (double& rank : result.mean_ranks) {
        rank /= n;
        squares += (rank - (k + 1) / 2) * (rank - (k + 1) / 2);
    }
    if (untied > 0) {
        result.statistic = 12 * n / (k * (k + 1)) * squares / untied;
        result.p = chi_squared_upper_tail(*result.statistic, k - 1);
    }
    result.critical_difference =
        normal_range_quantile(1 - significance_level, treatments) * std::sqrt(k * (k + 1) / (12 * n));
    return result;
}

MeanEstimate estimate_mean(std::span<const double> values, double least, double most) {
    const double mean = mean_of(values);
    if (values.size() < 2)
        return {mean};
    const auto n = static_cast<double>(values.size());
    double squares = 0;
    for (const double value : values)
        squares += (value - mean) * (value - mean);
    const double margin =
        student_quantile(1 - significance_level / 2, n - 1) * std::sqrt(squares / (n - 1) / n);
    return {mean, std::max(least, mean - margin), std::min(most, mean + margin)};
}

} // namespace pest
