#include "advice/advice.hpp"

#include "advice/assertion_site.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <set>

namespace pest {
namespace {

std::string masking_evidence(const LocationFigures& figures) {
    Share shown;
    for (const ChangePropagation& change : figures.changes) {
        shown.hits += change.tests.hits;
        shown.trials += change.tests.trials;
    }
    return fmt::format("the answer hides {} of {}", shown.trials - shown.hits,
                       counted(shown.trials, "forced change"));
}

std::string cost_obstacle(const LocationFigures& figures, const AdviceLimits& limits) {
    const double checks = static_cast<double>(figures.executions) / static_cast<double>(figures.reached.hits);
    return checks > limits.checks ? fmt::format("an assertion would run {:.0f} times a test", checks) : "";
}

} // namespace

std::string_view name_of(AdviceKind kind) {
    constexpr std::array<std::string_view, 3> names{"test", "assert", "inspect"};
    return names[static_cast<std::size_t>(kind)];
}

std::vector<Advice> advise(const Metamutant& metamutant, const PieResult& result,
                           const AdviceLimits& limits) {
    std::vector<Advice> advice;
    std::vector<double> propagation(metamutant.locations.size());
    std::set<std::pair<std::size_t, int>> unreached_lines;
    for (const LocationFigures& figures : result.locations) {
        const SourceSpan& span = metamutant.locations[figures.location].span;
        if (figures.reached.hits == 0) {
            if (unreached_lines.emplace(span.file, span.line).second)
                advice.push_back(
                    {figures.location, AdviceKind::test,
                     fmt::format("reached by 0 of {}", counted(figures.reached.trials, "test"))});
        } else if (figures.propagation && figures.propagation->value < limits.propagation) {
            propagation[figures.location] = figures.propagation->value;
            std::string obstacle = assertion_obstacle(metamutant.locations[figures.location]);
            if (obstacle.empty())
                obstacle = cost_obstacle(figures, limits);
            advice.push_back({figures.location,
                              obstacle.empty() ? AdviceKind::assertion : AdviceKind::inspect,
                              masking_evidence(figures) + (obstacle.empty() ? "" : "; " + obstacle)});
        }
    }
    std::ranges::sort(advice, {}, [&](const Advice& entry) {
        return std::tuple(entry.kind, propagation[entry.location], entry.location);
    });
    return advice;
}

} // namespace pest
