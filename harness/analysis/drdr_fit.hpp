// Whether the dynamic range-to-domain ratio predicts infection, as Al-Khanjari and Woodward ask.
#pragma once

#include "analysis/correlation.hpp"
#include "analysis/pie.hpp"

namespace pest {

enum class InfectionFigure { mean, minimum, per_execution };

struct DrdrFit {
    Correlation linear;
    Correlation rank;
};

// Over the locations that have both figures, which are reached assignments and initialisers.
DrdrFit fit_to_drdr(const PieResult& result, InfectionFigure figure = InfectionFigure::mean);

} // namespace pest
