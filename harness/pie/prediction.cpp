#include "pie/prediction.hpp"

#include "corpus/c_tokens.hpp"
#include "pie/pie.hpp"
#include "statistics/correlation.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace pest {
namespace {

// No hit in a sample is a small rate, and not none. The floor keeps the estimate from falling with the
// sample's size.
double smoothed_rate(double hits, std::uint64_t trials) {
    constexpr double least_rate = 0.001;
    return std::max(least_rate, (hits + 0.5) / (static_cast<double>(trials) + 1));
}

// The geometric mean, over the mutants whose class has the most leading digits in common with this one. So
// with none, it is over them all.
double infection_of_class(const Metamutant& metamutant, const LocationFigures& figures,
                          std::string_view fault_class) {
    std::map<std::ptrdiff_t, std::vector<double>> logs_by_likeness;
    for (const MutantInfection& mutant : figures.mutants) {
        const std::string& own_class = metamutant.mutants[mutant.mutant].fault_class;
        const std::ptrdiff_t likeness =
            std::ranges::mismatch(fault_class, own_class).in1 - fault_class.begin();
        logs_by_likeness[likeness].push_back(
            std::log(smoothed_rate(static_cast<double>(mutant.tests.hits), mutant.tests.trials)));
    }
    return logs_by_likeness.empty() ? 1 : std::exp(pest::mean_of(logs_by_likeness.rbegin()->second));
}

// results/prediction.md tells how the formula was chosen, and how well it does.
double predicted_rate(const Metamutant& metamutant, const LocationFigures& figures,
                      std::string_view fault_class) {
    constexpr double scale = 0.3;
    const std::uint64_t reached = figures.reached.hits;
    const double propagation =
        figures.propagation
            ? smoothed_rate(figures.propagation->value * static_cast<double>(reached), reached)
            : 1;
    return scale * figures.reached.rate().value_or(0) * infection_of_class(metamutant, figures, "") *
           std::sqrt(infection_of_class(metamutant, figures, fault_class) * propagation);
}

// A variant that rewrites the oracle, or changes nothing that can be placed, is put at the oracle's start.
std::vector<std::size_t> locations_or_start(const Metamutant& metamutant, const Module& module,
                                            const Variant& variant) {
    std::vector<std::size_t> locations = variant_locations(metamutant, module, variant);
    std::erase_if(locations, [&](std::size_t index) { return !metamutant.locations[index].skipped.empty(); });
    for (std::size_t index = 0; locations.empty() && index < metamutant.locations.size(); ++index)
        if (const Location& location = metamutant.locations[index];
            location.skipped.empty() &&
            unqualified(metamutant.functions[location.function].name) == unqualified(module.oracle.function))
            locations.push_back(index);
    return locations;
}

} // namespace

struct Predictor::State {
    const Module& module;
    Metamutant metamutant;
    std::vector<std::vector<std::size_t>> locations; // by variant
    std::optional<PieAnalysis> analysis;
};

Predictor::Predictor(const Batch& batch, unsigned jobs, std::uint64_t seed) {
    const Module& module = batch.module();
    state_.reset(new State{module, build_metamutant(module, module.oracle, {.jobs = jobs})});
    state_->locations.resize(module.variants.size());
    parallel_for(module.variants.size(), jobs, [&](std::size_t variant, unsigned) {
        state_->locations[variant] = locations_or_start(state_->metamutant, module, module.variants[variant]);
    });
    std::set<std::size_t> changed;
    for (const std::vector<std::size_t>& locations : state_->locations)
        changed.insert(locations.begin(), locations.end());
    state_->analysis.emplace(batch, state_->metamutant,
                             PieOptions{.jobs = jobs,
                                        .seed = seed,
                                        .locations = std::vector(changed.begin(), changed.end()),
                                        .per_execution = false,
                                        .homogeneous = false,
                                        .drdr = false,
                                        .prove = false});
}

Predictor::~Predictor() = default;

void Predictor::add(const Tests& loaded) { state_->analysis->add(loaded); }

std::vector<Prediction> Predictor::take() {
    const PieResult result = state_->analysis->result();
    state_->analysis->clear();
    const auto value = [](const std::optional<Estimate>& estimate) {
        return estimate ? std::optional(estimate->value) : std::nullopt;
    };
    std::vector<Prediction> predictions(state_->locations.size());
    for (std::size_t variant = 0; variant < predictions.size(); ++variant) {
        const LocationFigures* figures = least_sensitive(result, state_->locations[variant]);
        if (figures == nullptr)
            continue;
        const SourceSpan& span = state_->metamutant.locations[figures->location].span;
        const fs::path& file = state_->metamutant.sources[span.file].path;
        predictions[variant] = {fmt::format("{}:{}:{}", file.filename().string(), span.line, span.column),
                                value(figures->execution), value(figures->infection),
                                value(figures->propagation), value(figures->sensitivity)};
        std::optional<double>& least = predictions[variant].predicted;
        for (const LocationFigures& changed : result.locations)
            if (changed.execution && std::ranges::count(state_->locations[variant], changed.location) > 0)
                least =
                    std::min(least.value_or(1), predicted_rate(state_->metamutant, changed,
                                                               state_->module.variants[variant].fault_class));
    }
    return predictions;
}

} // namespace pest
