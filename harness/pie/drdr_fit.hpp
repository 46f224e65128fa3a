// Whether the dynamic range-to-domain ratio predicts infection, as Al-Khanjari and Woodward ask.
#pragma once

#include "pie/pie.hpp"
#include "statistics/correlation.hpp"

namespace pest {

// A reached assignment or initialiser that has mutants.
struct DrdrPoint {
    std::size_t location = 0;
    double drdr = 0;
    std::optional<double> infection;
    std::optional<double> infection_min;
    // The paper's: the least rate per execution, among the mutants of its four classes.
    std::optional<double> infection_paper;
};

std::vector<DrdrPoint> drdr_points(const Metamutant& metamutant, const PieResult& result);

struct DrdrFit {
    Correlation linear;
    Correlation rank;
};

// Over the points that have the figure.
DrdrFit fit_to_drdr(const std::vector<DrdrPoint>& points, std::optional<double> DrdrPoint::* figure);

} // namespace pest
