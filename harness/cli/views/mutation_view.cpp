#include "cli/views/mutation_view.hpp"

#include "base/text.hpp"
#include "cli/views/output.hpp"

#include <algorithm>

namespace pest {
namespace {

std::string score_percent(Share share) { return percent_text(share.rate().value_or(0)); }

// The mutant's whole lines, before and after.
std::string survivor_diff(const TargetRun& run, const Mutant& mutant, const MutantOutcome& outcome) {
    const std::string& source = run.metamutant.sources[mutant.span.file].text;
    const std::size_t begin = mutant.span.begin - (mutant.span.column - 1);
    const std::string before = source.substr(begin, source.find('\n', mutant.span.end) - begin);
    const std::string after =
        std::string(before).replace(mutant.span.begin - begin, mutant.original.size(), mutant.replacement);
    std::string text =
        paint(fmt::format("{}:{}:{}", printable(run.file_name(mutant.span.file)), mutant.span.line,
                          mutant.span.column),
              Style::bold) +
        paint(
            fmt::format("  {}  {}, class {}; {}", mutant.id, name_of(mutant.kind), mutant.fault_class,
                        outcome.weakly_killed ? "it infects, but no answer shows it" : "no test infects it"),
            Style::dim) +
        '\n';
    for (const std::string_view line : split_lines(before))
        text += paint("-" + printable(line, "\t"), Style::red) + '\n';
    for (const std::string_view line : split_lines(after))
        text += paint("+" + printable(line, "\t"), Style::green) + '\n';
    return text + '\n';
}

} // namespace

Table every_mutant(const TargetRun& run, const MutationResult& result, Format format) {
    Table table{{{"id"},
                 {"file"},
                 {"line"},
                 {"column"},
                 {"operator"},
                 {"original"},
                 {"replacement"},
                 {"status"},
                 {"tests_failed"}}};
    if (!for_people(format))
        table.columns.insert(table.columns.end(), {{"class"},
                                                   {"function"},
                                                   {"weakly_killed"},
                                                   {"first_kill"},
                                                   {"verdict"},
                                                   {"tests_infected"},
                                                   {"subsuming"},
                                                   {"proof"}});
    for (std::size_t index = 0; index < result.outcomes.size(); ++index) {
        const Mutant& mutant = run.metamutant.mutants[index];
        const MutantOutcome& outcome = result.outcomes[index];
        if (outcome.status == MutantStatus::uncompilable)
            continue;
        std::vector<Table::Cell> row{
            mutant.id,
            run.file_name(mutant.span.file),
            mutant.span.line,
            mutant.span.column,
            name_of(mutant.kind),
            mutant.original,
            mutant.replacement,
            name_of(outcome.status),
            outcome.tests_failed,
            mutant.fault_class,
            run.metamutant.functions[run.metamutant.locations[mutant.location].function].name,
            outcome.weakly_killed ? 1 : 0,
            outcome.first_kill,
            outcome.first_kill ? name_of(outcome.verdict) : Table::Cell(),
            outcome.tests_infected,
            outcome.tests_failed ? (outcome.subsuming ? 1 : 0) : Table::Cell(),
            outcome.proof.empty() ? Table::Cell() : outcome.proof};
        row.resize(table.columns.size());
        table.add(std::move(row));
    }
    return table;
}

Table by_operator(const Metamutant& metamutant, const MutationResult& result) {
    std::map<MutationOperator, MutationResult> parts;
    for (std::size_t index = 0; index < result.outcomes.size(); ++index)
        parts[metamutant.mutants[index].kind].outcomes.push_back(result.outcomes[index]);
    Table table{{{"operator"},
                 {"mutants"},
                 {"killed"},
                 {"survived"},
                 {"unreached"},
                 {"equivalent"},
                 {"score"},
                 {"weak score"}}};
    const auto add = [&](const Table::Cell& name, const MutationResult& part) {
        const auto share = [](Share counts) {
            return Table::Cell(counts.rate()).shown_as(score_percent(counts));
        };
        table.add({name, part.outcomes.size() - part.count(MutantStatus::uncompilable),
                   part.count(MutantStatus::killed), part.count(MutantStatus::survived),
                   part.count(MutantStatus::unreached), part.count(MutantStatus::equivalent),
                   share(part.score()), share(part.weak_score())});
    };
    for (const auto& [kind, part] : parts)
        add(name_of(kind), part);
    add(Table::Cell("all").with(Style::bold), result);
    return table;
}

// One from each location in turn, so that a short list shows many places.
std::string survivors_text(const TargetRun& run, const MutationResult& result, std::size_t most) {
    std::vector<std::pair<std::size_t, std::size_t>> survivors; // turn, mutant
    std::map<std::size_t, std::size_t> turns;
    for (std::size_t index = 0; index < result.outcomes.size(); ++index)
        if (result.outcomes[index].status == MutantStatus::survived)
            survivors.emplace_back(turns[run.metamutant.mutants[index].location]++, index);
    const std::size_t all = survivors.size();
    std::ranges::sort(survivors);
    survivors.resize(std::min(all, most));
    std::ranges::sort(survivors, {}, [](const auto& survivor) { return survivor.second; });
    std::string text;
    for (const auto& [turn, index] : survivors)
        text += survivor_diff(run, run.metamutant.mutants[index], result.outcomes[index]);
    if (all > most)
        text +=
            paint(fmt::format("... and {} more survivors; --top {} shows all", all - most, all), Style::dim) +
            "\n\n";
    return text;
}

std::string score_text(const MutationResult& result, bool full) {
    std::string text = fmt::format("score {}: {} of {} killed by {}", score_percent(result.score()),
                                   result.score().hits, counted(result.score().trials, "mutant"),
                                   counted(result.tests - result.invalid - result.unstable, "test"));
    if (result.invalid > 0)
        text += fmt::format("; {} invalid", counted(result.invalid, "more test"));
    if (full)
        text += fmt::format("; {} subsuming",
                            std::ranges::count(result.outcomes, true, &MutantOutcome::subsuming));
    if (const std::size_t dropped = result.count(MutantStatus::uncompilable); dropped > 0)
        text += fmt::format("; {} left out that cannot be compiled", counted(dropped, "mutant"));
    return text;
}

} // namespace pest
