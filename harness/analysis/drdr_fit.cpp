#include "analysis/drdr_fit.hpp"

namespace pest {

DrdrFit fit_to_drdr(const PieResult& result, InfectionFigure figure) {
    std::vector<double> drdr;
    std::vector<double> infection;
    for (const LocationFigures& location : result.locations) {
        const auto& estimate =
            figure == InfectionFigure::minimum ? location.infection_min : location.infection;
        const std::optional<double> value = figure == InfectionFigure::per_execution
                                                ? location.infection_per_execution
                                            : estimate ? std::optional(estimate->value)
                                                       : std::nullopt;
        if (location.drdr && value) {
            drdr.push_back(*location.drdr);
            infection.push_back(*value);
        }
    }
    return {pearson(drdr, infection), spearman(drdr, infection)};
}

} // namespace pest
