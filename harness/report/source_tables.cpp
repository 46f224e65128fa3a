// The tables of the Testability view.
#include "advice/advice.hpp"
#include "base/text.hpp"
#include "pie/drdr_fit.hpp"
#include "report/page_tables.hpp"
#include "report/survivors.hpp"

#include <algorithm>

namespace pest {
namespace {

constexpr std::size_t code_bytes_shown = 200;

// A mutant is on the line where its location starts, as the location's figures are.
const SourceSpan& mutant_home(const Metamutant& metamutant, const Mutant& mutant) {
    return metamutant.locations[mutant.location].span;
}

Table source_lines(const SourceReport& source) {
    struct Line {
        PieSummary pie;
        MutationResult mutants;
    };
    std::map<std::pair<std::size_t, int>, Line> lines;
    if (source.pie)
        for (const PieSummary& summary : summarise(source.metamutant, *source.pie, SummaryLevel::line))
            lines[{summary.file, summary.line}].pie = summary;
    for (std::size_t index = 0; source.mutation && index < source.mutation->outcomes.size(); ++index) {
        const SourceSpan& span = mutant_home(source.metamutant, source.metamutant.mutants[index]);
        lines[{span.file, span.line}].mutants.outcomes.push_back(source.mutation->outcomes[index]);
    }
    Table table = table_with({"file", "line", "execution", "infection", "propagation", "sensitivity", "score",
                              "survivors", "unreached"});
    for (const auto& [place, line] : lines) {
        const std::size_t unreached = line.mutants.count(MutantStatus::unreached);
        table.add({source.file_names[place.first], place.second, line.pie.execution, line.pie.infection,
                   line.pie.propagation, line.pie.sensitivity, line.mutants.score().rate(),
                   source.mutation ? line.mutants.count(MutantStatus::survived) + unreached : Table::Cell(),
                   source.mutation ? unreached : Table::Cell()});
    }
    return table;
}

Table source_locations(const SourceReport& source) {
    Table table = table_with({"file", "line", "column", "kind", "code", "skipped", "drdr"});
    for (const std::string name : {"execution", "infection", "propagation", "sensitivity"})
        table.columns.insert(table.columns.end(), {{name}, {name + "_low"}, {name + "_high"}});
    std::vector<LocationFigures> figures(source.metamutant.locations.size());
    if (source.pie)
        for (const LocationFigures& measured : source.pie->locations)
            figures[measured.location] = measured;
    for (std::size_t index = 0; index < figures.size(); ++index) {
        const Location& location = source.metamutant.locations[index];
        const LocationFigures& own = figures[index];
        std::vector<Table::Cell> row{source.file_names[location.span.file],
                                     location.span.line,
                                     location.span.column,
                                     name_of(location.kind),
                                     abridged(location.text, code_bytes_shown),
                                     location.skipped,
                                     own.drdr};
        for (const std::optional<Estimate>& estimate :
             {own.execution, own.infection, own.propagation, own.sensitivity})
            if (estimate)
                row.insert(row.end(), {estimate->value, estimate->interval.low, estimate->interval.high});
            else
                row.resize(row.size() + 3);
        table.add(std::move(row));
    }
    return table;
}

// What stands before and after the mutant's text on its lines, within its location.
std::pair<std::string, std::string> mutant_surroundings(const Metamutant& metamutant, const Mutant& mutant) {
    const std::string_view text = metamutant.sources[mutant.span.file].text;
    const SourceSpan& home = mutant_home(metamutant, mutant);
    const std::size_t begin =
        std::clamp(home.begin, mutant.span.begin - (mutant.span.column - 1), mutant.span.begin);
    const std::string_view before = text.substr(begin, mutant.span.begin - begin);
    const std::string_view after =
        text.substr(mutant.span.end, std::max(home.end, mutant.span.end) - mutant.span.end);
    return {before.size() > code_bytes_shown ? "... " : std::string(before),
            abridged(after.substr(0, after.find('\n')), code_bytes_shown)};
}

Table source_mutants(const SourceReport& source) {
    std::vector<std::optional<double>> infection(source.metamutant.mutants.size());
    if (source.pie)
        for (const LocationFigures& location : source.pie->locations)
            for (const MutantInfection& mutant : location.mutants)
                infection[mutant.mutant] = mutant.tests.rate();
    std::vector<std::optional<std::size_t>> ranks(infection.size());
    std::size_t ranked = 0;
    if (source.mutation)
        for (const std::size_t index : ranked_survivors(source.metamutant, *source.mutation))
            ranks[index] = ++ranked;
    Table table =
        table_with({"id", "file", "line", "operator", "original", "replacement", "status", "infection",
                    "before", "after", "function", "change_line", "change_column", "rank", "why"});
    for (std::size_t index = 0; index < infection.size(); ++index) {
        const Mutant& mutant = source.metamutant.mutants[index];
        const Location& location = source.metamutant.locations[mutant.location];
        const SourceSpan& span = location.span;
        if (source.mutation && source.mutation->outcomes[index].status == MutantStatus::uncompilable)
            continue;
        const auto [before, after] = mutant_surroundings(source.metamutant, mutant);
        table.add({mutant.id, source.file_names[span.file], span.line, name_of(mutant.kind),
                   abridged(mutant.original, code_bytes_shown),
                   abridged(mutant.replacement, code_bytes_shown),
                   source.mutation ? name_of(source.mutation->outcomes[index].status) : Table::Cell(),
                   infection[index], before, after, source.metamutant.functions[location.function].name,
                   mutant.span.line, mutant.span.column, ranks[index],
                   ranks[index] ? why_alive(location, source.mutation->outcomes[index]) : Table::Cell()});
    }
    return table;
}

Table source_advice(const SourceReport& source) {
    Table table = table_with({"rank", "file", "line", "advice", "reason"});
    std::vector<Advice> advised;
    if (source.pie) {
        advised = advise(source.metamutant, *source.pie);
        drop_idle_advice(advised, source.metamutant, *source.pie, source.mutation.value_or(MutationResult()));
    }
    for (const Advice& advice : advised) {
        const SourceSpan& span = source.metamutant.locations[advice.location].span;
        table.add({table.rows.size() + 1, source.file_names[span.file], span.line, name_of(advice.kind),
                   advice.reason});
    }
    return table;
}

std::vector<Table::Cell> source_summary(const SourceReport& source) {
    std::vector<std::string> names;
    names.reserve(source.strategies.size());
    for (const StrategySpec& strategy : source.strategies)
        names.push_back(strategy.name);
    const auto valid = [](const auto& result) { return result.tests - result.invalid - result.unstable; };
    std::vector<double> drdr;
    std::vector<double> infection;
    for (const DrdrPoint& point :
         source.pie ? drdr_points(source.metamutant, *source.pie) : std::vector<DrdrPoint>()) {
        drdr.push_back(point.drdr);
        infection.push_back(point.infection.value());
    }
    const Correlation fit = pearson_test(drdr, infection);
    const Share score = source.mutation ? source.mutation->score() : Share();
    return {source.name,
            join(names, ", "),
            source.pie ? valid(*source.pie) : valid(source.mutation.value()),
            score.trials,
            score.hits,
            score.rate(),
            fit.count,
            fit.r,
            quoted_p(fit),
            source.mutation ? source.mutation->count(MutantStatus::uncompilable) : 0,
            source.pie ? 1 : 0};
}

} // namespace

void add_source_tables(PageTables& tables, const std::vector<SourceReport>& sources) {
    tables["sources"] = table_with({"source", "strategies", "tests", "mutants", "killed", "score",
                                    "drdr_locations", "drdr_r", "drdr_p", "left_out", "has_pie"});
    for (std::size_t index = 0; index < sources.size(); ++index) {
        const SourceReport& source = sources[index];
        const auto own = [&](const char* name) -> Table& {
            return tables[fmt::format("source/{}/{}", index, name)];
        };
        tables["sources"].add(source_summary(source));
        own("files") = table_with({"file", "text"});
        for (std::size_t file = 0; file < source.file_names.size(); ++file)
            own("files").add({source.file_names[file], without_bom(source.metamutant.sources[file].text)});
        own("lines") = source_lines(source);
        own("locations") = source_locations(source);
        own("mutants") = source_mutants(source);
        own("advice") = source_advice(source);
    }
}

} // namespace pest
