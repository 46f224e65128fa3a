#include "advice/assertion_effect.hpp"

#include "mutation/mutation.hpp"

#include <algorithm>

namespace pest {
namespace {

// The C library's would print and raise a signal, which costs a process for each failure.
constexpr const char* quiet_assert_failure = R"(__attribute__((weak)) void
__assert_fail(const char* condition, const char* file, unsigned line, const char* function) {
    (void)condition, (void)file, (void)line, (void)function;
    __builtin_trap();
}
)";

Metamutant asserted_metamutant(const Module& module, const Metamutant& metamutant,
                               const std::vector<Assertion>& assertions, unsigned jobs) {
    Program program = asserted_program(metamutant, assertions);
    program.flags.emplace_back("-UNDEBUG");
    const SourceFile& first = program.files.front();
    program.files.push_back({first.path.parent_path() / "pest_assert_failure.c", quiet_assert_failure});
    MetamutantOptions options{.jobs = jobs};
    for (const SourceFile& source : metamutant.sources)
        options.only.push_back(source.path);
    return build_metamutant(module, program, options);
}

// By id, whether each mutant of an instrumented location is killed.
std::map<std::string, bool> mutant_kills(const Batch& batch, Metamutant& metamutant, unsigned jobs) {
    MutationAnalysis analysis(batch, metamutant, {.jobs = jobs, .proofs = Proofs::none, .own_builds = false});
    analysis.add();
    const MutationResult result = analysis.result();
    std::map<std::string, bool> killed;
    for (std::size_t mutant = 0; mutant < result.outcomes.size(); ++mutant)
        if (const MutantStatus status = result.outcomes[mutant].status;
            status != MutantStatus::uncompilable && status != MutantStatus::equivalent)
            killed[metamutant.mutants[mutant].id] = status == MutantStatus::killed;
    return killed;
}

// A name for each location that does not depend on its line.
std::vector<std::string> location_names(const Metamutant& metamutant) {
    std::map<std::string, std::size_t> namesakes;
    std::vector<std::string> names;
    for (const Location& location : metamutant.locations) {
        const std::string name = fmt::format("{} {} {}", location.span.file,
                                             metamutant.functions[location.function].name, location.text);
        names.push_back(fmt::format("{} {}", namesakes[name]++, name));
    }
    return names;
}

void keep_common_locations(AssertionEffect& effect, const Metamutant& original, const Metamutant& asserted) {
    const std::vector<std::string> old_names = location_names(original);
    const std::vector<std::string> new_names = location_names(asserted);
    std::map<std::string, LocationFigures> after;
    for (LocationFigures& figures : effect.after.pie.locations)
        after.emplace(new_names[figures.location], std::move(figures));
    effect.after.pie.locations.clear();
    std::erase_if(effect.before.pie.locations, [&](const LocationFigures& figures) {
        return !after.contains(old_names[figures.location]);
    });
    for (const LocationFigures& figures : effect.before.pie.locations)
        effect.after.pie.locations.push_back(after.at(old_names[figures.location]));
}

} // namespace

PieResult propagation_analysis(const Batch& batch, Metamutant& metamutant, const Tests& loaded,
                               std::uint64_t seed, unsigned jobs, const Progress& progress) {
    PieAnalysis analysis(batch, metamutant,
                         {.jobs = jobs,
                          .seed = seed,
                          .per_execution = false,
                          .homogeneous = false,
                          .drdr = false,
                          .prove = false});
    analysis.add(loaded, progress);
    return analysis.result();
}

AssertionEffect measure_assertions(const Batch& batch, Metamutant& metamutant,
                                   const std::vector<Assertion>& assertions, const Tests& loaded,
                                   std::uint64_t seed, unsigned jobs) {
    Metamutant asserted = asserted_metamutant(batch.module(), metamutant, assertions, jobs);
    AssertionEffect effect{{propagation_analysis(batch, metamutant, loaded, seed, jobs)},
                           {propagation_analysis(batch, asserted, loaded, seed, jobs)}};
    keep_common_locations(effect, metamutant, asserted);
    effect.before.summary = summarise(metamutant, effect.before.pie, SummaryLevel::program).at(0);
    effect.after.summary = summarise(asserted, effect.after.pie, SummaryLevel::program).at(0);
    const auto after = mutant_kills(batch, asserted, jobs);
    for (const auto& [id, killed] : mutant_kills(batch, metamutant, jobs))
        if (const auto same = after.find(id); same != after.end()) {
            effect.before.killed.push_back(killed);
            effect.after.killed.push_back(same->second);
        }
    return effect;
}

} // namespace pest
