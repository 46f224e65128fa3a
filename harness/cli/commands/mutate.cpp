#include "base/text.hpp"
#include "cli/html_option.hpp"
#include "cli/own_file.hpp"
#include "cli/target.hpp"
#include "cli/views/output.hpp"
#include "report/stryker.hpp"

#include <algorithm>

namespace pest {
namespace {

constexpr std::size_t default_survivors_shown = 20;

struct KillingCell {
    std::size_t mutant;
    std::uint64_t test;
    Verdict verdict;
    auto operator<=>(const KillingCell&) const = default;
};

std::string score_percent(Share share) { return percent_text(share.rate().value_or(0)); }

std::optional<double> least_score(const Arguments& arguments) {
    const auto text = arguments.text("fail-under");
    if (!text)
        return std::nullopt;
    const bool percent = text->ends_with('%');
    const auto number =
        parse_number<double>(std::string_view(*text).substr(0, text->size() - (percent ? 1 : 0)));
    if (!number || !(*number >= 0 && *number <= 100))
        fail("--fail-under takes a score such as 80% or 0.8, not \"{}\"", *text);
    return percent || *number > 1 ? *number / 100 : *number;
}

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

void export_mutants(const Metamutant& metamutant, const MutationResult& result, const fs::path& folder) {
    const auto path_of = [&](const Mutant& mutant) {
        const SourceFile& source = metamutant.sources[mutant.span.file];
        const bool header =
            std::ranges::count(metamutant.program.headers, source.path, &SourceFile::path) > 0;
        return folder / (mutant.id + (header         ? source.path.extension().string()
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
}

constexpr std::string_view mutant_matrix_header = "id,test,verdict\n";
constexpr std::string_view stryker_opening = "{\n  \"schemaVersion\": \"2\",";

void write_mutation_files(const Arguments& arguments, const TargetRun& run, const MutationResult& result,
                          std::vector<KillingCell> cells) {
    if (const auto folder = arguments.text("export"))
        export_mutants(run.metamutant, result, *folder);
    if (const auto path = arguments.text("stryker")) {
        std::vector<std::string> names(run.metamutant.sources.size());
        for (std::size_t file = 0; file < names.size(); ++file)
            names[file] = run.file_name(file);
        write_file(*path, stryker_report(run.metamutant, result, names));
    }
    if (const auto path = arguments.text("matrix")) {
        std::ranges::sort(cells);
        std::string text(mutant_matrix_header);
        for (const KillingCell& cell : cells)
            text += fmt::format("{},{},{}\n", run.metamutant.mutants[cell.mutant].id, cell.test,
                                name_of(cell.verdict));
        write_file(*path, text);
    }
}

int run_mutate(const Arguments& arguments) {
    const Format format = arguments.format();
    const std::optional<double> least = least_score(arguments);
    const std::size_t shown = arguments.count("top", 0).value_or(default_survivors_shown);
    const std::string proofs = arguments.one_of("prove", {"none", "quick", "full"}).value_or("quick");
    refuse_foreign_file(arguments.text("stryker"), stryker_opening, "pest mutate");
    refuse_foreign_file(arguments.text("matrix"), mutant_matrix_header, "pest mutate");
    check_html(arguments);
    TargetRun run(arguments, {.light = true});
    MutationOptions options{run.jobs, arguments.has("full") || arguments.has("matrix"),
                            !arguments.has("no-prune"),
                            proofs == "none"    ? Proofs::none
                            : proofs == "quick" ? Proofs::quick
                                                : Proofs::full};
    std::vector<KillingCell> cells;
    if (arguments.has("matrix"))
        options.on_kill = [&](std::size_t mutant, std::uint64_t test, Verdict verdict) {
            cells.push_back({mutant, test, verdict});
        };
    const auto alone = std::ranges::count_if(run.metamutant.mutants, [&](const Mutant& mutant) {
        return !run.metamutant.locations[mutant.location].skipped.empty();
    });
    if (alone > 0)
        note(fmt::format("{} cannot be in the metamutant; each is compiled by itself",
                         counted(alone, "mutant")));
    MutationAnalysis analysis(*run.batch, run.metamutant, options);
    run.for_each_batch("mutants", [&](const Tests&, const Progress& progress) { analysis.add(progress); });
    const MutationResult result = analysis.result();
    run.report_unstable(result.unstable);
    if (result.outcomes.size() == result.count(MutantStatus::uncompilable)) {
        run.report_skipped(Format::csv);
        fail("{} has nothing to mutate", run.file_name(0));
    }
    write_mutation_files(arguments, run, result, std::move(cells));
    write_html(arguments, run, result);

    if (format == Format::table) {
        print(survivors_text(run, result, shown));
        print(by_operator(run.metamutant, result), format);
        run.report_skipped(format);
        print('\n' + paint(score_text(result, options.full), Style::bold) + '\n');
    } else {
        print(every_mutant(run, result, format), format);
        run.report_skipped(format);
        note(score_text(result, options.full));
    }
    if (!least || result.score().rate().value_or(1) >= *least)
        return 0;
    note(fmt::format("the score is under {:g}%", 100 * *least));
    return check_failed;
}

const RegisterCommand mutate_command(
    {.name = "mutate",
     .summary = "Score tests by the mutants that they kill",
     .description =
         std::string("Makes every mutant in one compile, runs the tests on them and shows the survivors. The "
                     "score is the share killed of those that are not proved equivalent.\n") +
         target_description,
     .operands = {"TARGET", "[FILE]..."},
     .after_dashes = "FLAGS",
     .options = target_options() +
                std::vector<Option>{
                    {"full", "", "run every test on every mutant, not only up to its first kill"},
                    {"fail-under", "SCORE", "exit with status 1 below this score, such as 80%"},
                    {"prove", "EFFORT", "to prove survivors equivalent: none, quick (default) or full"},
                    {"top", "N", "how many survivors to show (default: 20)"},
                    {"export", "DIR", "write each mutant as a whole file, DIR/ID.c or .cpp"},
                    {"stryker", "FILE", "write a mutation-testing report in Stryker's JSON"},
                    {"matrix", "FILE", "write every killing cell as CSV; implies --full"},
                    {"no-prune", "", "also run the cells in which a mutant cannot differ"},
                    html_option(),
                    format_option()},
     .examples = {{"pest mutate triangle --strategy M", "what the Myers suite misses"},
                  {"pest mutate parse.c --function parse --suite tests.txt --fail-under 80% -- -Iinclude",
                   "in CI"},
                  {"pest mutate fuzz.c lib.c corpus/", "how good a libFuzzer corpus is"}},
     .run = run_mutate});

} // namespace
} // namespace pest
