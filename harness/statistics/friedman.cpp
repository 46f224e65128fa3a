#include "statistics/friedman.hpp"

#include "statistics/correlation.hpp"
#include "statistics/distributions.hpp"
#include "statistics/significance.hpp"

#include <cmath>
#include <map>
#include <numeric>
#include <pest/random.hpp>

namespace pest {
namespace {

// A value for each treatment. Ranks are multiples of a half, so their sums and squares are exact.
using Ranks = std::vector<double>;

// The chance of each sum of squared rank sums. Friedman's statistic rises with that sum.
using SquareChances = std::map<double, double>;

void add_ranks(Ranks& sums, const Ranks& ranks) {
    std::ranges::transform(sums, ranks, sums.begin(), std::plus<>());
}

double sum_of_squares(const Ranks& sums) {
    return std::inner_product(sums.begin(), sums.end(), sums.begin(), 0.0);
}

// Takes block after block in every order, and keeps only the sorted rank sums. None if that takes too long.
std::optional<SquareChances> exact_chances(std::vector<Ranks> blocks) {
    std::size_t steps_left = 2'000'000;
    std::map<Ranks, double> chances{{blocks.back(), 1}}; // the order of one block only names the treatments
    blocks.pop_back();
    for (Ranks& block : blocks) {
        std::map<Ranks, double> next;
        double orders = 0;
        do {
            ++orders;
            for (const auto& [before, chance] : chances) {
                if (steps_left < block.size())
                    return std::nullopt;
                steps_left -= block.size();
                Ranks sums = before;
                add_ranks(sums, block);
                std::ranges::sort(sums);
                next[sums] += chance;
            }
        } while (std::next_permutation(block.begin(), block.end()));
        chances = std::move(next);
        for (auto& [sums, chance] : chances)
            chance /= orders;
    }
    SquareChances squares;
    for (const auto& [sums, chance] : chances)
        squares[sum_of_squares(sums)] += chance;
    return squares;
}

// As in sampled_p, the observed order counts once more, here as beyond every other.
SquareChances sampled_chances(std::vector<Ranks> blocks) {
    const std::size_t draws = permutation_draws(blocks.size() * blocks.front().size());
    const double each = sampled_p(0, draws);
    SquareChances squares{{HUGE_VAL, each}};
    Random random(permutation_seed);
    for (std::size_t draw = 0; draw < draws; ++draw) {
        Ranks sums(blocks.front().size());
        for (Ranks& block : blocks) {
            random.shuffle(block);
            add_ranks(sums, block);
        }
        squares[sum_of_squares(sums)] += each;
    }
    return squares;
}

double chance_of_at_least(const SquareChances& squares, double square) {
    double sum = 0;
    for (auto at = squares.lower_bound(square); at != squares.end(); ++at)
        sum += at->second;
    return std::min(sum, 1.0);
}

} // namespace

Friedman friedman(const std::vector<std::vector<double>>& blocks) {
    const std::size_t treatments = blocks.front().size();
    const auto k = static_cast<double>(treatments);
    const auto n = static_cast<double>(blocks.size());
    std::vector<Ranks> sorted_blocks;
    Ranks sums(treatments);
    Ranks unanimous_sums(treatments);
    double untied = 0;
    for (const std::vector<double>& scores : blocks) {
        Ranks& ranks = sorted_blocks.emplace_back(midranks(scores));
        add_ranks(sums, ranks);
        std::ranges::sort(ranks);
        add_ranks(unanimous_sums, ranks);
        untied += tie_correction(scores) / n;
    }
    Friedman result;
    double spread = 0;
    for (const double sum : sums) {
        result.mean_ranks.push_back((n * (k + 1) - sum) / n);
        spread += std::pow(result.mean_ranks.back() - (k + 1) / 2, 2);
    }
    const std::optional<SquareChances> exact = exact_chances(sorted_blocks);
    const SquareChances chances = exact ? *exact : sampled_chances(sorted_blocks);
    if (can_be_significant(chance_of_at_least(chances, sum_of_squares(unanimous_sums))))
        result.test = Friedman::Test{
            12 * n / (k * (k + 1)) * spread / untied, chance_of_at_least(chances, sum_of_squares(sums)),
            normal_range_quantile(1 - significance_level, treatments) * std::sqrt(k * (k + 1) / (12 * n))};
    return result;
}

} // namespace pest
