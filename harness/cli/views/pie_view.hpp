// The views of pest pie.
#pragma once

#include "cli/code_view.hpp"
#include "pie/drr.hpp"
#include "pie/pie.hpp"

namespace pest {

struct PieView {
    const CodeView& code;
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
