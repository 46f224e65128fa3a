#include "cli/views/mutation_view.hpp"

#include "base/text.hpp"
#include "cli/views/output.hpp"
#include "report/survivors.hpp"

#include <algorithm>

namespace pest {
namespace {

std::string score_percent(Share share) { return percent_text(share.rate().value_or(0)); }

// The mutant's whole lines, before and after.
std::string survivor_diff(const CodeView& code, const Mutant& mutant, const MutantOutcome& outcome) {
    const std::string& source = code.metamutant.sources[mutant.span.file].text;
    const std::size_t begin = mutant.span.begin - (mutant.span.column - 1);
    const std::string before = source.substr(begin, source.find('\n', mutant.span.end) - begin);
    const std::string after =
        std::string(before).replace(mutant.span.begin - begin, mutant.original.size(), mutant.replacement);
    std::string text = paint(fmt::format("{}:{}:{}", printable(code.file_name(mutant.span.file)),
                                         mutant.span.line, mutant.span.column),
                             Style::bold) +
                       paint(fmt::format("  {}  {}, class {}; {}", mutant.id, name_of(mutant.kind),
                                         mutant.fault_class, what_is_lacking(outcome)),
                             Style::dim) +
                       '\n';
    for (const std::string_view line : split_lines(before))
        text += paint("-" + printable(line, "\t"), Style::red) + '\n';
    for (const std::string_view line : split_lines(after))
        text += paint("+" + printable(line, "\t"), Style::green) + '\n';
    return text + '\n';
}

} // namespace

Table every_mutant(const CodeView& code, const MutationResult& result, Format format) {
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
                                                   {"proof"},
                                                   {"killed_by"}});
    for (std::size_t index = 0; index < result.outcomes.size(); ++index) {
        const Mutant& mutant = code.metamutant.mutants[index];
        const MutantOutcome& outcome = result.outcomes[index];
        if (outcome.status == MutantStatus::uncompilable)
            continue;
        std::vector<Table::Cell> row{
            mutant.id,
            code.file_name(mutant.span.file),
            mutant.span.line,
            mutant.span.column,
            name_of(mutant.kind),
            mutant.original,
            mutant.replacement,
            name_of(outcome.status),
            outcome.tests_failed,
            mutant.fault_class,
            code.metamutant.functions[code.metamutant.locations[mutant.location].function].name,
            outcome.weakly_killed ? 1 : 0,
            outcome.first_kill,
            outcome.first_kill ? name_of(outcome.verdict) : Table::Cell(),
            outcome.tests_infected,
            outcome.tests_failed ? (outcome.subsuming ? 1 : 0) : Table::Cell(),
            outcome.proof.empty() ? Table::Cell() : outcome.proof,
            outcome.first_kill ? result.test_name(*outcome.first_kill) : Table::Cell()};
        row.resize(table.columns.size());
        table.add(std::move(row));
    }
    return table;
}

Table scores_by(bool file, const CodeView& code, const MutationResult& result) {
    std::map<std::size_t, MutationResult> parts;
    for (std::size_t index = 0; index < result.outcomes.size(); ++index) {
        const Mutant& mutant = code.metamutant.mutants[index];
        if (result.outcomes[index].status != MutantStatus::uncompilable)
            parts[file ? mutant.span.file : static_cast<std::size_t>(mutant.kind)].outcomes.push_back(
                result.outcomes[index]);
    }
    Table table{{{file ? "file" : "operator"},
                 {"mutants"},
                 {"killed"},
                 {"survived"},
                 {"unreached"},
                 {"equivalent"},
                 {"score"},
                 {"weak_score", "weak score"}}};
    const auto add = [&](const Table::Cell& name, const MutationResult& part) {
        const auto share = [](Share counts) {
            return Table::Cell(counts.rate()).shown_as(score_percent(counts));
        };
        table.add({name, part.outcomes.size() - part.count(MutantStatus::uncompilable),
                   part.count(MutantStatus::killed), part.count(MutantStatus::survived),
                   part.count(MutantStatus::unreached), part.count(MutantStatus::equivalent),
                   share(part.score()), share(part.weak_score())});
    };
    for (const auto& [key, part] : parts)
        add(file ? std::string_view(code.file_name(key)) : name_of(static_cast<MutationOperator>(key)), part);
    add(Table::Cell("all").with(Style::bold), result);
    return table;
}

Table tests_table(const MutationResult& result, const std::vector<TestKills>& tests) {
    Table table{{{"test"}, {"kills"}, {"own_kills", "kills alone"}}};
    for (const TestKills& each : tests)
        table.add({result.test_name(each.test), each.kills, each.own_kills});
    return table;
}

std::string idle_tests_text(const MutationResult& result, const std::vector<TestKills>& tests) {
    constexpr std::size_t most_named = 10;
    std::string text;
    for (const bool kills_some : {false, true}) {
        std::vector<std::string> names;
        for (const TestKills& each : tests)
            if (each.own_kills == 0 && (each.kills > 0) == kills_some)
                names.push_back("  " + printable(result.test_name(each.test)));
        if (names.empty())
            continue;
        text += paint(fmt::format("\n{} nothing{}", counted(names.size(), "test kills", "tests kill"),
                                  kills_some ? " that others do not" : ""),
                      Style::bold);
        if (names.size() > most_named) {
            names.resize(most_named);
            names.emplace_back("  ... --by test lists all");
        }
        text += '\n' + join(names, "\n") + '\n';
    }
    return text;
}

std::string survivors_text(const CodeView& code, const MutationResult& result, std::size_t most) {
    std::vector<std::size_t> survivors = ranked_survivors(code.metamutant, result);
    std::erase_if(survivors,
                  [&](std::size_t index) { return result.outcomes[index].status != MutantStatus::survived; });
    const std::size_t all = survivors.size();
    survivors.resize(std::min(all, most));
    std::string text;
    for (const std::size_t index : survivors)
        text += survivor_diff(code, code.metamutant.mutants[index], result.outcomes[index]);
    if (all > most)
        text +=
            paint(fmt::format("... and {} more survivors; --top {} shows all", all - most, all), Style::dim) +
            "\n\n";
    return text;
}

std::string score_text(const CodeView& code, const MutationResult& result, const Selected& selected,
                       bool full) {
    std::string text = fmt::format("score {}: {} of {} killed by {}", score_percent(result.score()),
                                   result.score().hits, counted(result.score().trials, "mutant"),
                                   counted(result.tests - result.invalid - result.unstable, "test"));
    if (result.invalid > 0)
        text += fmt::format("; {} invalid", counted(result.invalid, "more test"));
    if (full)
        text += fmt::format("; {} subsuming",
                            std::ranges::count(result.outcomes, true, &MutantOutcome::subsuming));
    if (const std::size_t dropped = result.count(MutantStatus::uncompilable); dropped > 0)
        text += fmt::format("; {} left out that cannot be {}", counted(dropped, "mutant"),
                            code.project ? "instrumented" : "compiled");
    for (const auto& [count, why] : {std::pair(selected.helpers, "in logging and assertions"),
                                     {selected.suppressed, "suppressed"},
                                     {selected.accepted, "accepted"},
                                     {selected.unsampled, "not in the sample"}})
        if (count > 0)
            text += fmt::format("; {} {}", count, why);
    return text;
}

} // namespace pest
