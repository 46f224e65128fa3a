#include "statistics/significance.hpp"

#include "statistics/correlation.hpp"
#include "statistics/distributions.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <pest/random.hpp>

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

// In these two, `distance` is how far U lies from its mean, and m and n are the samples' sizes.
double exact_mann_whitney_p(std::span<const double> pooled, std::size_t m, std::size_t n, double distance) {
    const std::vector<double> ways = ways_to_each_u(tie_sizes(pooled), m, n);
    double as_far = 0;
    for (std::size_t doubled = 0; doubled < ways.size(); ++doubled)
        if (std::abs(static_cast<double>(doubled) - static_cast<double>(m * n)) >= 2 * distance)
            as_far += ways[doubled];
    return as_far / std::accumulate(ways.begin(), ways.end(), 0.0);
}

// Only the `rare` ranks are dealt one by one; the commonest rank fills the places that they leave.
double sampled_mann_whitney_p(std::span<const double> rare, double commonest, std::size_t m, std::size_t n,
                              double distance) {
    const double mean_rank_sum = static_cast<double>(m * (m + n + 1)) / 2;
    const std::size_t draws = permutation_draws(rare.size());
    Random random(permutation_seed);
    std::size_t as_far = 0;
    for (std::size_t draw = 0; draw < draws; ++draw) {
        std::size_t places = m;
        double rank_sum = 0;
        for (std::size_t dealt = 0; dealt < rare.size(); ++dealt)
            if (random.index(m + n - dealt) < places) {
                --places;
                rank_sum += rare[dealt];
            }
        rank_sum += static_cast<double>(places) * commonest;
        as_far += std::abs(rank_sum - mean_rank_sum) >= distance ? 1 : 0;
    }
    return sampled_p(as_far, draws);
}

} // namespace

MannWhitney mann_whitney(std::span<const double> a, std::span<const double> b) {
    constexpr double most_exact_steps = 2e8; // those of 100 values a side
    std::vector<double> pooled(a.begin(), a.end());
    pooled.insert(pooled.end(), b.begin(), b.end());
    std::vector<double> ranks = midranks(pooled);
    const auto m = static_cast<double>(a.size());
    const auto n = static_cast<double>(b.size());
    const double u = std::accumulate(ranks.begin(), ranks.begin() + a.size(), 0.0) - m * (m + 1) / 2;
    const double a12 = u / (m * n);
    const double distance = std::abs(u - m * n / 2);
    if (distance == 0)
        return {u, a12};
    const std::size_t fewer = std::min(a.size(), b.size());
    const std::size_t more = pooled.size() - fewer;
    if (static_cast<double>(fewer) * m * n * (m + n) <= most_exact_steps)
        return {u, a12, exact_mann_whitney_p(pooled, fewer, more, distance)};

    const double deviation = std::sqrt(tie_correction(pooled) * m * n * (m + n + 1) / 12);
    const double normal_p = normal_two_sided_p((distance - 0.5) / deviation);
    std::ranges::sort(ranks);
    const std::vector<std::size_t> ties = tie_sizes(ranks);
    const auto largest_tie = std::ranges::max_element(ties);
    const double commonest = ranks[std::accumulate(ties.begin(), largest_tie, std::size_t{0})];
    std::erase(ranks, commonest);
    // Many values outside the largest tie make the curve smooth, and sampling cannot resolve a tiny p.
    if (ranks.size() > 2000 || (ranks.size() > 100 && normal_p < 1e-6))
        return {u, a12, normal_p, "normal"};
    return {u, a12, sampled_mann_whitney_p(ranks, commonest, fewer, more, distance), "permutation"};
}

// With equal sizes, the most extreme outcome has a mirror image that is as extreme.
double least_two_sample_p(std::size_t a_size, std::size_t b_size) {
    double p = a_size == b_size ? 2 : 1;
    for (std::size_t chosen = 1; chosen <= std::min(a_size, b_size) && p > 0; ++chosen)
        p = p * static_cast<double>(chosen) / static_cast<double>(std::max(a_size, b_size) + chosen);
    return p;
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

double tie_correction(std::span<const double> values) {
    const auto spread = [](double count) { return count * count * count - count; };
    double lost = 0;
    for (const std::size_t size : tie_sizes(values))
        lost += spread(size);
    return 1 - lost / spread(values.size());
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
