#include "lab/fresh_faults.hpp"

#include "base/diff.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "compile/compiler.hpp"
#include "lab/hints.hpp"
#include "lab/slips.hpp"
#include "mutation/mutation.hpp"

#include <algorithm>
#include <set>

namespace pest {
namespace {

constexpr double trivial_failure_rate = 0.25;
constexpr double high_share_for_guessing = 0.4;
// Well below that, since the rates of rare faults are estimated from few failures.
constexpr double share_left_to_guessing = 0.3;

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

// The vaguest first. The first says what kind of slip it is, and where it is or how it shows.
std::vector<std::string> fresh_hints(const Metamutant& metamutant, const Mutant& mutant,
                                     const std::string& slip, std::vector<std::string> from_witness,
                                     bool white_box) {
    const std::string& function = metamutant.functions[metamutant.locations[mutant.location].function].name;
    if (white_box && !function.empty())
        from_witness.insert(from_witness.begin(),
                            fmt::format("It is in {}.", function.substr(function.rfind(':') + 1)));
    if (from_witness.empty())
        return slip.empty() ? from_witness : std::vector{slip};
    from_witness[0].insert(0, slip.empty() ? "" : slip + ' ');
    return from_witness;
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

struct FreshCandidate {
    std::string key; // gives the secret's order
    std::size_t mutant = 0;
    LabFault fault;
    std::string slip;
    double chance = 0; // that guessing, or copying the handout's examples, finds it
};

std::vector<FreshCandidate> fresh_candidates(const Metamutant& metamutant, const std::vector<KillSet>& kills,
                                             const TestPool& pool, const LabRecipe& recipe) {
    const FaultChoice& choice = recipe.choice;
    const std::size_t cap =
        recipe.lab.cap != 0 ? recipe.lab.cap : default_cap(choice.fresh + choice.variants.value_or(0));
    std::vector<FreshCandidate> candidates;
    for (std::size_t index = 0; index < kills.size(); ++index) {
        const Mutant& mutant = metamutant.mutants[index];
        if (kills[index].empty() || is_stray_sign(mutant))
            continue;
        const double rate = pool.failure_rate(kills[index]);
        const LabFault fault = fault_from_mutant(metamutant, mutant, rate);
        if (rate < trivial_failure_rate && choice.admits(fault))
            candidates.push_back({Hash().add(choice.secret).add(recipe.seed).add(mutant.id).hex(), index,
                                  fault, slip_of(mutant, metamutant.locations[mutant.location].text),
                                  pool.has_example(kills[index]) ? 1 : chance_of_finding(rate, cap)});
    }
    std::ranges::sort(candidates, {}, &FreshCandidate::key);
    return candidates;
}

} // namespace

std::vector<DrawnFault> draw_fresh_faults(const Module& module, const TestPool& pool,
                                          std::vector<KillSet> taken, const LabRecipe& recipe,
                                          std::vector<std::string>& notes, unsigned jobs,
                                          const Progress& progress) {
    const std::size_t wanted = recipe.choice.fresh;
    Metamutant metamutant = build_metamutant(module, module.oracle, {.jobs = jobs});
    const std::vector<KillSet> kills = mutant_kill_sets(pool, metamutant, jobs, progress);
    for (std::size_t index = 0; index < kills.size(); ++index)
        if (std::ranges::count(recipe.choice.avoided, fresh_variant_name(metamutant.mutants[index])) > 0)
            taken.push_back(kills[index]); // with every mutant that behaves as it does
    std::vector<FreshCandidate> candidates = fresh_candidates(metamutant, kills, pool, recipe);

    std::vector<DrawnFault> drawn;
    std::set<std::size_t> locations;
    double guessed = 0; // how many of the drawn faults guessing finds, on average
    const auto draw = [&](const FreshCandidate& candidate) {
        const Mutant& mutant = metamutant.mutants[candidate.mutant];
        const KillSet& killers = kills[candidate.mutant];
        if (drawn.size() == wanted || std::ranges::count(taken, killers) > 0)
            return false;
        taken.push_back(killers);
        const std::optional<Subject> subject = store_mutant(module, metamutant, mutant, pool, killers);
        if (!subject)
            return false;
        drawn.push_back({candidate.fault, killers, *subject});
        drawn.back().fault.hints = fresh_hints(
            metamutant, mutant, candidate.slip,
            hints_from_witness(module, *subject, pool.small_killer(*subject, killers)), recipe.lab.white_box);
        locations.insert(mutant.location);
        guessed += candidate.chance;
        return true;
    };
    // Each hard fault makes room for an easier one, so the search starts again after it.
    for (const bool share_locations : {false, true}) {
        const auto draw_if_suitable = [&](const FreshCandidate& candidate) {
            return !candidate.slip.empty() &&
                   guessed + candidate.chance <=
                       share_left_to_guessing * static_cast<double>(drawn.size() + 1) &&
                   (share_locations || !locations.contains(metamutant.mutants[candidate.mutant].location)) &&
                   draw(candidate);
        };
        while (std::ranges::any_of(candidates, draw_if_suitable)) {
        }
    }
    // A small module runs out of those. Two coarse ranks leave the choice among the rest to the secret.
    std::ranges::sort(candidates, {}, [](const FreshCandidate& candidate) {
        const bool usually_guessed = candidate.chance > 0.5;
        return std::tuple(candidate.slip.empty(), usually_guessed, std::string_view(candidate.key));
    });
    std::size_t unlikely = 0;
    for (const FreshCandidate& candidate : candidates)
        unlikely += draw(candidate) && candidate.slip.empty() ? 1 : 0;
    if (drawn.size() < wanted)
        fail("--fresh {}: only {} of the module's mutants are killable, non-trivial, distinct and of the "
             "kind asked for",
             wanted, drawn.size());
    if (guessed >= high_share_for_guessing * static_cast<double>(wanted))
        notes.emplace_back(
            "too few of the mutants asked for are hard to guess; ask for fewer faults, or a lower --cap");
    if (unlikely > 0)
        notes.push_back(
            fmt::format("the module has too few likely slips, so other edits make up {} of the {}; ask "
                        "for fewer to avoid them",
                        unlikely, counted(wanted, "fresh fault")));
    return drawn;
}

} // namespace pest
