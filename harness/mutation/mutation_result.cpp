// What is made of a mutation analysis's outcomes.
#include "base/new_folder.hpp"
#include "mutation/mutation.hpp"
#include "project/project.hpp"

#include <algorithm>
#include <utility>

namespace pest {

std::vector<TestKills> kills_by_test(const MutationResult& result, const std::vector<KillingCell>& cells,
                                     const std::vector<std::uint64_t>& tests) {
    std::map<std::uint64_t, TestKills> counts;
    for (const std::uint64_t test : tests)
        counts[test] = {};
    for (const KillingCell& cell : cells) {
        ++counts[cell.test].kills;
        counts[cell.test].own_kills += result.outcomes[cell.mutant].tests_failed == 1U ? 1 : 0;
    }
    std::vector<TestKills> all;
    all.reserve(counts.size());
    for (const auto& [test, kills] : counts)
        all.push_back({test, kills.kills, kills.own_kills});
    return all;
}

std::string MutationResult::test_name(std::uint64_t test) const {
    return test_names.empty() ? std::to_string(test) : test_names[test - 1];
}

std::string_view what_is_lacking(const MutantOutcome& alive) {
    return alive.status == MutantStatus::unreached ? "needs a test: none reaches it"
           : alive.weakly_killed                   ? "needs an assertion: it infects, but no test notices"
                                                   : "needs an input: no test infects it";
}

void drop_ignored(Metamutant& metamutant, MutationResult& result) {
    std::vector<Mutant> mutants;
    std::vector<MutantOutcome> outcomes;
    for (Location& location : metamutant.locations) {
        const std::size_t first = std::exchange(location.first_mutant, mutants.size());
        for (std::size_t mutant = first; mutant < first + location.mutant_count; ++mutant)
            if (result.outcomes[mutant].status != MutantStatus::ignored) {
                mutants.push_back(std::move(metamutant.mutants[mutant]));
                outcomes.push_back(std::move(result.outcomes[mutant]));
            }
        location.mutant_count = mutants.size() - location.first_mutant;
    }
    metamutant.mutants = std::move(mutants);
    result.outcomes = std::move(outcomes);
}

std::string_view name_of(MutantStatus status) {
    constexpr std::array names{"killed", "survived", "unreached", "equivalent", "uncompilable", "ignored"};
    return names[static_cast<std::size_t>(status)];
}

std::size_t MutationResult::count(MutantStatus status) const {
    return std::ranges::count(outcomes, status, &MutantOutcome::status);
}

Share MutationResult::score() const {
    const std::size_t killed = count(MutantStatus::killed);
    return {killed, killed + count(MutantStatus::survived) + count(MutantStatus::unreached)};
}

Share MutationResult::weak_score() const {
    const auto counts = [](const MutantOutcome& each) {
        return each.weakly_killed && each.status != MutantStatus::equivalent;
    };
    return {static_cast<std::uint64_t>(std::ranges::count_if(outcomes, counts)), score().trials};
}

void export_mutants(const Metamutant& metamutant, const MutationResult& result, const fs::path& out) {
    NewFolder folder(out, NewFolder::IfFilled::update);
    const auto path_of = [&](const Mutant& mutant) {
        const SourceFile& source = metamutant.sources[mutant.span.file];
        const bool header = !is_compiled_source(source.path);
        return folder.path() / (mutant.id + (header         ? source.path.extension().string()
                                             : is_c(source) ? ".c"
                                                            : ".cpp"));
    };
    for (const Mutant& mutant : metamutant.mutants)
        if (fs::exists(path_of(mutant)) && read_file(path_of(mutant)) != mutated_text(metamutant, mutant))
            fail("{} is there already, with other content; export to an empty folder",
                 path_of(mutant).string());
    for (std::size_t index = 0; index < result.outcomes.size(); ++index)
        if (result.outcomes[index].status != MutantStatus::uncompilable)
            write_file(path_of(metamutant.mutants[index]),
                       mutated_text(metamutant, metamutant.mutants[index]));
    folder.keep();
}

} // namespace pest
