// PIE with a project's test cases as the sample.
#pragma once

#include "mutation/project_suite.hpp"
#include "pie/pie.hpp"

namespace pest {

// What the baseline must watch; `locations` is by location.
ProjectWatch watch_of_locations(const Metamutant& metamutant, const std::vector<bool>& locations);

// After the baseline. Propagation is measured on a seeded sample of at most `most_cases` of the cases that
// reach each location. There is no homogeneity and no DRDR.
PieResult pie_of_project(ProjectRun& run, const std::vector<bool>& locations, std::size_t most_cases,
                         std::uint64_t seed, const Progress& progress = {});

} // namespace pest
