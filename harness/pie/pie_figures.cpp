// From a location's counts to its figures, and from those to summaries.
#include "pie/pie.hpp"

#include <algorithm>

namespace pest {
namespace {

// So many hits, which may be a mean, in so many trials.
struct MeanCount {
    double hits = 0;
    double trials = 0;

    Estimate estimate(double confidence = 0.95) const {
        return {hits / trials, exact_interval(hits, trials, confidence)};
    }
};

MeanCount count_of(Share share) {
    return {static_cast<double>(share.hits), static_cast<double>(share.trials)};
}

template <class Item> MeanCount mean_count(const std::vector<Item>& items, Share Item::* share) {
    MeanCount mean = count_of(items.front().*share);
    mean.hits = 0;
    for (const Item& item : items)
        mean.hits += static_cast<double>((item.*share).hits);
    mean.hits /= static_cast<double>(items.size());
    return mean;
}

// Each factor's interval misses a third as often, so the product's holds at 95% too.
Estimate product_of(std::initializer_list<MeanCount> factors) {
    Estimate product{1, {1, 1}};
    for (const MeanCount factor : factors) {
        const Estimate estimate = factor.estimate(1 - 0.05 / 3);
        product = {
            product.value * estimate.value,
            {product.interval.low * estimate.interval.low, product.interval.high * estimate.interval.high}};
    }
    return product;
}

std::optional<double> mean_of(const std::vector<const LocationFigures*>& group,
                              std::optional<Estimate> LocationFigures::* figure) {
    double sum = 0;
    double count = 0;
    for (const LocationFigures* figures : group)
        if (const auto& estimate = figures->*figure) {
            sum += estimate->value;
            ++count;
        }
    return count > 0 ? std::optional(sum / count) : std::nullopt;
}

void lower_to(std::optional<double>& least, const std::optional<Estimate>& estimate) {
    if (estimate)
        least = std::min(least.value_or(1), estimate->value);
}

bool less_sensitive(const LocationFigures* left, const LocationFigures* right) {
    const auto key = [](const LocationFigures* figures) {
        return std::pair(figures->sensitivity ? figures->sensitivity->value : 2, figures->location);
    };
    return key(left) < key(right);
}

} // namespace

void estimate_from_counts(LocationFigures& figures) {
    if (figures.reached.trials == 0)
        return;
    const MeanCount reached = count_of(figures.reached);
    figures.execution = reached.estimate();
    if (figures.reached.hits == 0) {
        figures.sensitivity = figures.sensitivity_min = figures.execution;
        figures.voas_bound = 0;
        return;
    }
    if (figures.domain.count > 0)
        figures.drdr = std::min(1.0, static_cast<double>(figures.range.count) /
                                         static_cast<double>(figures.domain.count));

    for (std::size_t index = 0; index < figures.mutants.size(); ++index)
        if (const MutantInfection& mutant = figures.mutants[index];
            mutant.proof.empty() && (!figures.weakest_mutant ||
                                     mutant.tests.hits < figures.mutants[*figures.weakest_mutant].tests.hits))
            figures.weakest_mutant = index;
    if (!figures.mutants.empty()) {
        figures.infection = mean_count(figures.mutants, &MutantInfection::tests).estimate();
        if (const MeanCount each = mean_count(figures.mutants, &MutantInfection::executions); each.trials > 0)
            figures.infection_per_execution = each.hits / each.trials;
    }
    if (figures.weakest_mutant)
        figures.infection_min = count_of(figures.mutants[*figures.weakest_mutant].tests).estimate();
    if (figures.changes.empty())
        return;

    const auto weakest =
        std::ranges::min_element(figures.changes, {}, [](const auto& each) { return each.tests.hits; });
    const MeanCount propagated = mean_count(figures.changes, &ChangePropagation::tests);
    figures.weakest_change = weakest - figures.changes.begin();
    figures.propagation = propagated.estimate();
    figures.propagation_min = count_of(weakest->tests).estimate();
    if (figures.infection)
        figures.sensitivity =
            product_of({reached, mean_count(figures.mutants, &MutantInfection::tests), propagated});
    if (!figures.weakest_mutant)
        return;
    figures.sensitivity_min = product_of(
        {reached, count_of(figures.mutants[*figures.weakest_mutant].tests), count_of(weakest->tests)});
    figures.voas_bound =
        figures.execution->interval.low *
        std::max(0.0, figures.infection_min->interval.low + figures.propagation_min->interval.low - 1);
}

const LocationFigures* least_sensitive(const PieResult& result, const std::vector<std::size_t>& locations) {
    const LocationFigures* least = nullptr;
    for (const LocationFigures& figures : result.locations)
        if (std::ranges::count(locations, figures.location) > 0 &&
            (!least || less_sensitive(&figures, least)))
            least = &figures;
    return least;
}

std::vector<const LocationFigures*> by_sensitivity(const PieResult& result) {
    std::vector<const LocationFigures*> sorted;
    sorted.reserve(result.locations.size());
    for (const LocationFigures& figures : result.locations)
        sorted.push_back(&figures);
    std::ranges::sort(sorted, less_sensitive);
    return sorted;
}

std::vector<PieSummary> summarise(const Metamutant& metamutant, const PieResult& result, SummaryLevel level) {
    std::map<std::tuple<std::size_t, int, std::string>, std::vector<const LocationFigures*>> groups;
    for (const LocationFigures& figures : result.locations) {
        const Location& location = metamutant.locations[figures.location];
        const SourceFunction& function = metamutant.functions[location.function];
        const int line = level == SummaryLevel::line ? location.span.line : function.span.line;
        groups[level == SummaryLevel::program ? std::tuple(std::size_t{0}, 0, std::string())
                                              : std::tuple(location.span.file, line, function.name)]
            .push_back(&figures);
    }
    std::vector<PieSummary> summaries;
    for (const auto& [key, group] : groups) {
        PieSummary summary{std::get<0>(key), std::get<1>(key), std::get<2>(key), group.size()};
        summary.execution = mean_of(group, &LocationFigures::execution);
        summary.infection = mean_of(group, &LocationFigures::infection);
        summary.propagation = mean_of(group, &LocationFigures::propagation);
        summary.sensitivity = mean_of(group, &LocationFigures::sensitivity);
        if (summary.propagation)
            summary.fault_tolerance = 1 - *summary.propagation;
        for (const LocationFigures* figures : group) {
            lower_to(summary.testability, figures->sensitivity);
            lower_to(summary.testability_min, figures->sensitivity_min);
            if (figures->reached.hits == 0)
                ++summary.unreached;
            else
                lower_to(summary.testability_reached, figures->sensitivity);
        }
        summaries.push_back(std::move(summary));
    }
    return summaries;
}

} // namespace pest
