#include "cli/views/pie_view.hpp"

#include "base/text.hpp"
#include "cli/views/output.hpp"
#include "corpus/program_files.hpp"

#include <algorithm>
#include <cmath>

namespace pest {
namespace {

using Entry = Table::Cell;

std::string rate_text(double rate) {
    return rate > 0 && rate < 0.0005 ? fmt::format("{:.0e}", rate) : fmt::format("{:.3f}", rate);
}

// No hit is shown as the most that the sample allows, rounded up to one digit.
Entry estimate_entry(const std::optional<Estimate>& estimate) {
    if (!estimate)
        return {};
    const double unit = std::pow(10, std::floor(std::log10(estimate->interval.high)));
    const int decimals = std::max(0, static_cast<int>(std::lround(-std::log10(unit))));
    const double bound = std::ceil(estimate->interval.high / unit) * unit;
    return Entry(estimate->value)
        .shown_as(estimate->value > 0 ? rate_text(estimate->value)
                                      : fmt::format("below {:.{}f}", bound, decimals));
}

Entry rate_entry(std::optional<double> rate) {
    return rate ? Entry(*rate).shown_as(rate_text(*rate)) : Entry();
}

Entry needed_entry(std::optional<double> size, double confidence) {
    const auto tests = size ? tests_needed(*size, confidence) : std::nullopt;
    return tests && *tests < 1e19 ? Entry(static_cast<std::uint64_t>(*tests)) : Entry();
}

std::optional<Estimate> estimate_of(Share share) {
    return share.trials == 0 ? std::nullopt : std::optional(Estimate{*share.rate(), exact_interval(share)});
}

std::optional<double> value_of(const std::optional<Estimate>& estimate) {
    return estimate ? std::optional(estimate->value) : std::nullopt;
}

Style sensitivity_style(const LocationFigures& figures) {
    const double sensitivity = value_of(figures.sensitivity).value_or(1);
    return sensitivity < 0.01 ? Style::red : sensitivity < 0.1 ? Style::yellow : Style::plain;
}

std::string count_text(DistinctCount count) {
    return fmt::format("{}{}", count.estimated ? "about " : "", count.count);
}

std::string edit_text(const Mutant& mutant) {
    return excerpt(mutant.original, 24) + "  ->  " + excerpt(mutant.replacement, 28);
}

} // namespace

Table PieView::every_figure(const std::vector<const LocationFigures*>& rows) const {
    using Figure = std::optional<Estimate> LocationFigures::*;
    const std::vector<std::pair<std::string, Figure>> estimates{
        {"execution", &LocationFigures::execution},
        {"infection", &LocationFigures::infection},
        {"infection_min", &LocationFigures::infection_min},
        {"propagation", &LocationFigures::propagation},
        {"propagation_min", &LocationFigures::propagation_min},
        {"sensitivity", &LocationFigures::sensitivity},
        {"sensitivity_min", &LocationFigures::sensitivity_min}};
    Table table{{{"file"}, {"line"}, {"column"}, {"kind"}}};
    for (const auto& [name, figure] : estimates)
        table.columns.push_back({name});
    for (const char* name : {"homogeneous",
                             "drdr",
                             "function",
                             "code",
                             "tests",
                             "tests_reached",
                             "executions",
                             "mutants",
                             "mutants_never_infecting",
                             "mutants_equivalent",
                             "weakest_mutant",
                             "tests_infected_min",
                             "weakest_change",
                             "tests_propagated_min",
                             "infection_per_execution",
                             "voas_bound",
                             "fault_tolerance",
                             "tests_needed",
                             "drdr_range",
                             "drdr_domain",
                             "drdr_estimated",
                             "tests_homogeneous",
                             "homogeneous_low",
                             "homogeneous_high"})
        table.columns.push_back({name});
    for (const auto& [name, figure] : estimates)
        table.columns.insert(table.columns.end(), {{name + "_low"}, {name + "_high"}});

    for (const LocationFigures* figures : rows) {
        const Location& location = code.metamutant.locations[figures->location];
        const MutantInfection* mutant =
            figures->weakest_mutant ? &figures->mutants[*figures->weakest_mutant] : nullptr;
        const ChangePropagation* change =
            figures->weakest_change ? &figures->changes[*figures->weakest_change] : nullptr;
        const auto mutants_where = [&](auto holds) { return std::ranges::count_if(figures->mutants, holds); };
        const auto if_drdr = [&](Entry entry) { return figures->drdr ? std::move(entry) : Entry(); };
        std::vector<Entry> row{code.file_name(location.span.file), location.span.line, location.span.column,
                               name_of(location.kind)};
        const auto add_interval = [&](const std::optional<Estimate>& estimate) {
            row.insert(row.end(), {estimate ? estimate->interval.low : Entry(),
                                   estimate ? estimate->interval.high : Entry()});
        };
        for (const auto& [name, figure] : estimates)
            row.emplace_back(value_of(figures->*figure));
        row.insert(row.end(), {figures->homogeneous.rate(),
                               figures->drdr,
                               code.metamutant.functions[location.function].name,
                               excerpt(location.text, 200),
                               figures->reached.trials,
                               figures->reached.hits,
                               figures->executions,
                               figures->mutants.size(),
                               mutants_where([](const auto& each) { return each.tests.hits == 0; }),
                               mutants_where([](const auto& each) { return !each.proof.empty(); }),
                               mutant ? code.metamutant.mutants[mutant->mutant].id : Entry(),
                               mutant ? mutant->tests.hits : Entry(),
                               change ? change->name : Entry(),
                               change ? change->tests.hits : Entry(),
                               figures->infection_per_execution,
                               figures->voas_bound,
                               figures->propagation ? 1 - figures->propagation->value : Entry(),
                               needed_entry(value_of(figures->sensitivity), confidence),
                               if_drdr(figures->range.count),
                               if_drdr(figures->domain.count),
                               if_drdr(figures->range.estimated || figures->domain.estimated ? 1 : 0),
                               figures->homogeneous.trials > 0 ? figures->homogeneous.hits : Entry()});
        add_interval(estimate_of(figures->homogeneous));
        for (const auto& [name, figure] : estimates)
            add_interval(figures->*figure);
        table.add(std::move(row));
    }
    return table;
}

Table PieView::main_figures(const std::vector<const LocationFigures*>& rows) const {
    Table table{{{"at"}, {"code"}, {"reached"}, {"E"}, {"I"}, {"P"}, {"sensitivity"}, {"homog."}, {"DRDR"}}};
    for (const LocationFigures* figures : rows) {
        const Location& location = code.metamutant.locations[figures->location];
        const Entry drdr = rate_entry(figures->drdr);
        table.add({code.place(location.span),
                   excerpt(location.text, code.metamutant.sources.size() > 1 ? 16 : 24),
                   figures->reached.hits, rate_entry(value_of(figures->execution)),
                   rate_entry(value_of(figures->infection)), rate_entry(value_of(figures->propagation)),
                   estimate_entry(figures->sensitivity).with(sensitivity_style(*figures)),
                   rate_entry(figures->homogeneous.rate()),
                   figures->drdr && figures->domain.estimated ? drdr.shown_as("~" + *drdr.shown) : drdr});
    }
    return table;
}

Table PieView::summaries(SummaryLevel level, Format format) const {
    Table table{{{"locations", "all", "locations"},
                 {"unreached", "unrun", "locations"},
                 {"execution", "E"},
                 {"infection", "I"},
                 {"propagation", "P"},
                 {"sensitivity", "mean", "sensitivity"},
                 {"testability", "least", "sensitivity"},
                 {"testability_min", "minima", "sensitivity"},
                 {"fault_tolerance", "1 - P"},
                 {"tests_needed", "needs"}}};
    const bool whole = level == SummaryLevel::program;
    if (whole)
        table.columns.insert(table.columns.end(), {{"tests"}, {"drr", "DRR"}});
    else if (for_people(format))
        table.columns.insert(table.columns.begin(), {{"at"}, {"function"}});
    else
        table.columns.insert(table.columns.begin(), {{"file"}, {"line"}, {"function"}});
    std::vector<PieSummary> rows = summarise(code.metamutant, result, level);
    std::ranges::sort(rows, {}, [](const PieSummary& row) {
        return std::tuple(row.testability.value_or(2), row.file, row.line);
    });
    for (const PieSummary& summary : rows) {
        std::vector<Entry> row{summary.locations,
                               summary.unreached,
                               rate_entry(summary.execution),
                               rate_entry(summary.infection),
                               rate_entry(summary.propagation),
                               rate_entry(summary.sensitivity),
                               rate_entry(summary.testability),
                               rate_entry(summary.testability_min),
                               rate_entry(summary.fault_tolerance),
                               needed_entry(summary.testability, confidence)};
        if (whole)
            row.insert(row.end(), {result.tests - result.invalid - result.unstable,
                                   enumerated ? enumerated->ratio() : Entry()});
        else if (for_people(format))
            row.insert(row.begin(), {(code.metamutant.sources.size() > 1
                                          ? fs::path(code.file_name(summary.file)).filename().string() + ":"
                                          : "") +
                                         std::to_string(summary.line),
                                     excerpt(summary.function, 20)});
        else
            row.insert(row.begin(), {code.file_name(summary.file), summary.line, summary.function});
        table.add(std::move(row));
    }
    return table;
}

std::string PieView::conclusion() const {
    const PieSummary whole = summarise(code.metamutant, result, SummaryLevel::program).front();
    std::string text;
    const auto add = [&](std::string_view label, const std::string& value) {
        text += paint(fmt::format("{:17}", label), Style::bold) + value + '\n';
    };
    add("tests",
        fmt::format("{} valid of {}", result.tests - result.invalid - result.unstable, result.tests));
    add("locations", fmt::format("{}, of which {} unreached", whole.locations, whole.unreached));
    if (whole.testability)
        add("testability", fmt::format("{:.3g}, the least sensitivity; {:.3g} on the minima",
                                       *whole.testability, whole.testability_min.value_or(0)));
    if (const auto needed = tests_needed(whole.testability_reached.value_or(0), confidence))
        add("tests needed",
            fmt::format("{:.0f} to reveal, with {:g}% confidence, a fault at the least sensitive {}location",
                        *needed, 100 * confidence, whole.unreached > 0 ? "reached " : ""));
    if (whole.fault_tolerance)
        add("fault tolerance",
            rate_text(*whole.fault_tolerance) + ", the share of forced changes that do no harm");
    if (enumerated && enumerated->ratio())
        add("DRR", fmt::format("{:.6g}: {} inputs give {} answers", *enumerated->ratio(),
                               count_text(enumerated->domain()), count_text(enumerated->range())));
    return text;
}

std::string PieView::annotated_source() const {
    std::map<std::pair<std::size_t, int>, const LocationFigures*> least; // on each line
    for (const LocationFigures* figures : by_sensitivity(result)) {
        const SourceSpan& span = code.metamutant.locations[figures->location].span;
        least.emplace(std::pair(span.file, span.line), figures);
    }
    const auto margin = [](const std::optional<Estimate>& estimate) {
        return fmt::format("{:>7}", estimate ? rate_text(estimate->value) : "-");
    };
    std::string text;
    for (std::size_t file = 0; file < code.metamutant.sources.size(); ++file) {
        text += paint(fmt::format("{:>7}{:>7}{:>7}{:>7}        {}", "E", "I", "P", "sens.",
                                  printable(code.file_name(file))),
                      Style::bold) +
                '\n';
        int number = 0;
        for (const std::string_view line : split_lines(without_bom(code.metamutant.sources[file].text))) {
            const auto found = least.find({file, ++number});
            const LocationFigures* figures = found == least.end() ? nullptr : found->second;
            text += figures ? paint(margin(figures->execution) + margin(figures->infection) +
                                        margin(figures->propagation) + margin(figures->sensitivity),
                                    sensitivity_style(*figures))
                            : std::string(28, ' ');
            text += paint(fmt::format("{:6}", number), Style::dim) + (line.empty() ? "" : "  ") +
                    printable(line, "\t") + '\n';
        }
    }
    return text;
}

std::string PieView::location_in_full(const LocationFigures& figures) const {
    const Location& location = code.metamutant.locations[figures.location];
    const auto share_text = [](Share share) { return fmt::format("{} of {}", share.hits, share.trials); };
    Table table{{{"figure"}, {"value"}, {"95% interval"}, {.name = "from", .wraps = true}}};
    const auto add = [&](const std::string& name, const std::optional<Estimate>& estimate,
                         const std::string& from) {
        if (estimate)
            table.add({name, estimate_entry(estimate),
                       fmt::format("{:.4g} to {:.4g}", estimate->interval.low, estimate->interval.high),
                       from});
    };
    const auto add_plain = [&](const char* name, const Entry& entry, const std::string& from) {
        if (entry.value.index() != 0)
            table.add({name, entry, {}, from});
    };
    add("execution", figures.execution,
        share_text(figures.reached) + " tests, in " + counted(figures.executions, "execution"));
    add("infection", figures.infection, "the mean of " + counted(figures.mutants.size(), "mutant"));
    if (figures.weakest_mutant)
        add("  least", figures.infection_min,
            edit_text(code.metamutant.mutants[figures.mutants[*figures.weakest_mutant].mutant]));
    add_plain("  per execution", rate_entry(figures.infection_per_execution), "");
    add("propagation", figures.propagation, "the mean of " + counted(figures.changes.size(), "change"));
    for (const ChangePropagation& change : figures.changes)
        add("  " + change.name, estimate_of(change.tests), share_text(change.tests));
    add("sensitivity", figures.sensitivity, "E x I x P");
    add("  on the minima", figures.sensitivity_min, "");
    add_plain("  Voas's bound", rate_entry(figures.voas_bound), "");
    add_plain("tests needed", needed_entry(value_of(figures.sensitivity), confidence),
              fmt::format("for {:g}% confidence", 100 * confidence));
    add("homogeneous", estimate_of(figures.homogeneous), share_text(figures.homogeneous));
    add_plain("DRDR", rate_entry(figures.drdr),
              fmt::format("{} values from {} operand tuples", count_text(figures.range),
                          count_text(figures.domain)));
    std::string text = paint(fmt::format("{}:{}:{}  {}  {}", printable(code.file_name(location.span.file)),
                                         location.span.line, location.span.column, name_of(location.kind),
                                         excerpt(location.text, 60)),
                             Style::bold) +
                       "\n\n" + render(table, Format::table, output_screen());

    std::vector<MutantInfection> mutants = figures.mutants;
    std::ranges::sort(mutants, {},
                      [](const MutantInfection& each) { return std::pair(each.tests.hits, each.mutant); });
    Table list{{{"mutant"}, {"at"}, {"change"}, {"infected"}, {"infection"}, {"note", " "}}};
    for (const MutantInfection& each : mutants) {
        const Mutant& mutant = code.metamutant.mutants[each.mutant];
        const bool weakest =
            figures.weakest_mutant && figures.mutants[*figures.weakest_mutant].mutant == each.mutant;
        list.add({mutant.id, fmt::format("{}:{}", mutant.span.line, mutant.span.column), edit_text(mutant),
                  each.tests.hits, estimate_entry(estimate_of(each.tests)),
                  !each.proof.empty() ? "equivalent"
                  : weakest           ? "weakest"
                                      : ""});
    }
    if (!mutants.empty())
        text += '\n' + render(list, Format::table, output_screen());
    if (const auto& masked = figures.masked)
        text += fmt::format(
            "\nMasked on test {}, \"{}\": execution {} of {} {}, and the answer stayed the same.\n",
            masked->test,
            excerpt(code.project ? masked->input : test_text(masked->input, code.whole_program), 200),
            masked->execution, masked->executions,
            masked->value.empty()
                ? (masked->change == "skip" ? "was skipped" : "had the change " + masked->change)
                : "gave " + masked->forced + " in place of " + masked->value);
    else if (figures.propagation)
        text += "\nNo forced change was masked.\n";
    return text;
}

} // namespace pest
