#include "base/text.hpp"
#include "cli/baseline.hpp"
#include "cli/html_option.hpp"
#include "cli/own_file.hpp"
#include "cli/views/mutation_view.hpp"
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

constexpr std::string_view mutant_matrix_header = "id,test,verdict\n";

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
    Baseline baseline;
    run.for_each_batch("mutants", [&](const Tests& tests, const Progress& progress) {
        baseline.check(run, tests);
        analysis.add(progress);
    });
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
    baseline.report();
    if (least && !baseline.passes()) {
        note("--fail-under needs every test to pass on the original; correct the test or the code");
        return check_failed;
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
                    {"fail-under", "SCORE",
                     "exit with status 1 below this score, such as 80%, or if a test fails on the original"},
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
