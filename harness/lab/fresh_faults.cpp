#include "lab/fresh_faults.hpp"

#include "base/diff.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "compile/compiler.hpp"
#include "mutation/mutation.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace pest {
namespace {

constexpr double trivial_failure_rate = 0.25;

std::string fresh_variant_name(const Mutant& mutant) {
    return "fresh-" + Hash().add(mutant.id).hex().substr(0, 10);
}

// Empty for a mutant that ever runs into a budget: whether it does would depend on the budget.
std::vector<KillSet> mutant_kill_sets(const TestPool& pool, Metamutant& metamutant, unsigned jobs,
                                      const Progress& progress) {
    std::vector<KillSet> kills(metamutant.mutants.size());
    std::set<std::size_t> unbounded;
    MutationOptions options{.jobs = jobs, .full = true};
    options.on_kill = [&](std::size_t mutant, std::uint64_t test, Verdict verdict) {
        if (verdict == Verdict::hang || verdict == Verdict::limit)
            unbounded.insert(mutant);
        if (pool.usable(test - 1))
            kills[mutant].push_back(test - 1);
    };
    options.own_builds = false;
    MutationAnalysis(pool.batch(), metamutant, options).add(progress);
    for (const std::size_t mutant : unbounded)
        kills[mutant].clear();
    for (KillSet& set : kills)
        std::ranges::sort(set);
    return kills;
}

std::vector<std::string> fresh_hints(const Metamutant& metamutant, const Mutant& mutant, const TestPool& pool,
                                     const KillSet& kills, bool white_box) {
    const double rate = pool.failure_rate(kills);
    std::vector<std::string> hints{rate > 0
                                       ? fmt::format("About one random test in {:.0f} finds it.", 1 / rate)
                                       : "Random tests almost never find it."};
    const ValueType& result = pool.batch().signature().result;
    const std::string& function = metamutant.functions[metamutant.locations[mutant.location].function].name;
    if (white_box && !function.empty())
        hints.push_back(fmt::format("It is in {}.", function.substr(function.rfind(':') + 1)));
    if (!result.enumerators.empty() || result.kind == ValueType::Kind::boolean)
        hints.push_back(
            fmt::format("For one test that finds it, the right answer is {}.", pool.answer(kills[0])));
    return hints;
}

LabFault fault_from_mutant(const Metamutant& metamutant, const Mutant& mutant, double failure_rate) {
    const auto excerpt = [](std::string_view code) { return printable(abridged(code, 60)); };
    return {.variant = fresh_variant_name(mutant),
            .fault_class = mutant.fault_class,
            .description = fmt::format(
                "{}:{}:{}: `{}` becomes `{}`", metamutant.sources[mutant.span.file].path.filename().string(),
                mutant.span.line, mutant.span.column, excerpt(mutant.original), excerpt(mutant.replacement)),
            .difficulty = difficulty_of(failure_rate)};
}

// Keeps the mutant as a variant if, built by itself, it fails on the same tests as in the metamutant. One
// that reads memory which is not its own seldom does.
std::optional<Subject> store_mutant(const Module& module, const Metamutant& metamutant, const Mutant& mutant,
                                    const TestPool& pool, const KillSet& kills) {
    const SourceFile& source = metamutant.sources[mutant.span.file];
    const std::string file = source.path.lexically_relative(module.folder);
    const Variant variant{.name = fresh_variant_name(mutant),
                          .path = module.folder / "variants" / (fresh_variant_name(mutant) + ".patch")};
    if (fs::exists(variant.path))
        return std::nullopt;
    write_file(variant.path, source_diff(source.text, mutated_text(metamutant, mutant), file, file));
    try {
        if (Subject subject = build_subject(module, variant_program(module, variant));
            pool.kills_of(subject) == kills)
            return subject;
    } catch (const CompileError&) { // NOLINT(bugprone-empty-catch): another mutant takes its place
    }
    fs::remove(variant.path);
    return std::nullopt;
}

} // namespace

std::vector<DrawnFault> draw_fresh_faults(const Module& module, const TestPool& pool,
                                          std::vector<KillSet> taken, const LabRecipe& recipe, unsigned jobs,
                                          const Progress& progress) {
    const FaultChoice& choice = recipe.choice;
    Metamutant metamutant = build_metamutant(module, module.oracle, {.jobs = jobs});
    const std::vector<KillSet> kills = mutant_kill_sets(pool, metamutant, jobs, progress);
    std::vector<std::pair<std::string, std::size_t>> order;
    for (std::size_t index = 0; index < kills.size(); ++index) {
        const Mutant& mutant = metamutant.mutants[index];
        if (std::ranges::count(choice.avoided, fresh_variant_name(mutant)) > 0)
            taken.push_back(kills[index]); // with every mutant that behaves as it does
        else if (!kills[index].empty() && pool.failure_rate(kills[index]) < trivial_failure_rate)
            order.emplace_back(Hash().add(choice.secret).add(recipe.seed).add(mutant.id).hex(), index);
    }
    std::ranges::sort(order);

    std::vector<DrawnFault> drawn;
    std::set<std::size_t> locations;
    for (const bool share_locations : {false, true})
        for (const auto& [key, index] : order) {
            const Mutant& mutant = metamutant.mutants[index];
            if (drawn.size() == choice.fresh)
                return drawn;
            LabFault fault = fault_from_mutant(metamutant, mutant, pool.failure_rate(kills[index]));
            if (!choice.admits(fault) || (!share_locations && locations.contains(mutant.location)) ||
                std::ranges::count(taken, kills[index]) > 0)
                continue;
            taken.push_back(kills[index]);
            const std::optional<Subject> subject =
                store_mutant(module, metamutant, mutant, pool, kills[index]);
            if (!subject)
                continue;
            fault.hints = fresh_hints(metamutant, mutant, pool, kills[index], recipe.lab.white_box);
            locations.insert(mutant.location);
            drawn.push_back({std::move(fault), kills[index], *subject});
        }
    if (drawn.size() < choice.fresh)
        fail("--fresh {}: only {} of the module's mutants are killable, non-trivial, distinct and of the "
             "kind asked for",
             choice.fresh, drawn.size());
    return drawn;
}

} // namespace pest
