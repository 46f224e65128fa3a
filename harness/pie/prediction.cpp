#include "pie/prediction.hpp"

#include "pie/pie.hpp"

#include <set>

namespace pest {

struct Predictor::State {
    Metamutant metamutant;
    std::vector<std::vector<std::size_t>> locations; // by variant
    std::optional<PieAnalysis> analysis;
};

Predictor::Predictor(const Batch& batch, unsigned jobs, std::uint64_t seed) {
    const Module& module = batch.module();
    state_.reset(new State{build_metamutant(module, module.oracle, {.jobs = jobs})});
    state_->locations.resize(module.variants.size());
    parallel_for(module.variants.size(), jobs, [&](std::size_t variant, unsigned) {
        state_->locations[variant] = variant_locations(state_->metamutant, module, module.variants[variant]);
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
                                value(figures->execution),
                                value(figures->infection),
                                value(figures->propagation),
                                value(figures->sensitivity),
                                figures->sensitivity ? std::optional(figures->sensitivity->interval.high)
                                                     : std::nullopt};
    }
    return predictions;
}

} // namespace pest
