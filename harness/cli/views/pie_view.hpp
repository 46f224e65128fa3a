// The views of pest pie.
#pragma once

#include "cli/target.hpp"
#include "pie/drr.hpp"

namespace pest {

struct PieView {
    const TargetRun& run;
    const PieResult& result;
    const std::optional<DomainAndRange>& enumerated;
    double confidence;

    Table every_figure(const std::vector<const LocationFigures*>& rows) const; // for programs
    Table main_figures(const std::vector<const LocationFigures*>& rows) const; // for people
    Table summaries(SummaryLevel level, Format format) const;
    std::string conclusion() const;
    std::string annotated_source() const;
    std::string location_in_full(const LocationFigures& figures) const;
};

} // namespace pest
