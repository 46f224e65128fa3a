#include "report/survivors.hpp"

#include <algorithm>

namespace pest {

std::vector<std::size_t> ranked_survivors(const Metamutant& metamutant, const MutationResult& result) {
    std::vector<std::vector<std::size_t>> by_location(metamutant.locations.size());
    for (std::size_t index = 0; index < result.outcomes.size(); ++index)
        if (const MutantStatus status = result.outcomes[index].status;
            status == MutantStatus::survived || status == MutantStatus::unreached)
            by_location[metamutant.mutants[index].location].push_back(index);
    std::erase_if(by_location, [](const auto& own) { return own.empty(); });
    // One that infects is the least likely to be equivalent, and a short change is the easiest to read.
    const auto place_in_turn = [&](std::size_t index) {
        const Mutant& mutant = metamutant.mutants[index];
        return std::tuple(!result.outcomes[index].weakly_killed, mutant.original.size(), index);
    };
    for (std::vector<std::size_t>& own : by_location)
        std::ranges::sort(own, {}, place_in_turn);
    std::ranges::sort(by_location, [](const auto& a, const auto& b) {
        return std::pair(b.size(), a.front()) < std::pair(a.size(), b.front());
    });
    std::vector<std::size_t> ranked;
    for (std::size_t turn = 0; !by_location.empty() && turn < by_location.front().size(); ++turn)
        for (auto own = by_location.begin(); own != by_location.end() && turn < own->size(); ++own)
            ranked.push_back((*own)[turn]);
    return ranked;
}

std::string_view why_alive(const Location& location, const MutantOutcome& outcome) {
    if (outcome.status == MutantStatus::unreached)
        return "unreached";
    if (outcome.weakly_killed)
        return "masked";
    return location.skipped.empty() ? "uninfected" : "survived";
}

} // namespace pest
