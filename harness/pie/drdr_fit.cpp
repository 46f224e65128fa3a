#include "pie/drdr_fit.hpp"

#include <algorithm>

namespace pest {

std::vector<DrdrPoint> drdr_points(const Metamutant& metamutant, const PieResult& result) {
    using enum MutationOperator;
    constexpr std::array paper_classes{arithmetic, variable, constant, deletion};
    std::vector<DrdrPoint> points;
    for (const LocationFigures& figures : result.locations) {
        if (!figures.drdr || !figures.infection)
            continue;
        DrdrPoint& point =
            points.emplace_back(DrdrPoint{figures.location, *figures.drdr, figures.infection->value});
        if (figures.infection_min)
            point.infection_min = figures.infection_min->value;
        for (const MutantInfection& mutant : figures.mutants)
            if (const auto rate = mutant.executions.rate();
                rate && mutant.proof.empty() &&
                std::ranges::count(paper_classes, metamutant.mutants[mutant.mutant].kind) > 0)
                point.infection_paper = std::min(*rate, point.infection_paper.value_or(1));
    }
    return points;
}

DrdrFit fit_to_drdr(const std::vector<DrdrPoint>& points, std::optional<double> DrdrPoint::* figure) {
    std::vector<double> drdr;
    std::vector<double> infection;
    for (const DrdrPoint& point : points)
        if (const std::optional<double>& value = point.*figure) {
            drdr.push_back(point.drdr);
            infection.push_back(*value);
        }
    return {pearson(drdr, infection), spearman_test(drdr, infection)};
}

} // namespace pest
