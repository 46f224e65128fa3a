#include "base/text.hpp"
#include "cli/baseline.hpp"
#include "cli/html_option.hpp"
#include "cli/own_file.hpp"
#include "cli/project_target.hpp"
#include "cli/views/mutation_view.hpp"
#include "cli/views/output.hpp"
#include "mutation/project_mutation.hpp"
#include "report/sarif.hpp"
#include "report/stryker.hpp"

#include <algorithm>

namespace pest {
namespace {

constexpr std::size_t default_survivors_shown = 20;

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

// One run of the command, on a target or on a project.
class Mutate {
  public:
    explicit Mutate(const Arguments& arguments);
    int run() { return project_ ? on_project() : on_target(); }

  private:
    int on_target();
    int on_project();
    void choose(const CodeView& code);
    std::string matrix_text(const CodeView& code, const MutationResult& result);
    void report(const CodeView& code, Metamutant& metamutant, MutationResult& result,
                const std::vector<TestKills>& tests = {});
    int status(const MutationResult& result) const;

    const Arguments& arguments_;
    bool project_ = names_project(arguments_);
    Format format_ = arguments_.format();
    std::optional<double> least_ = least_score(arguments_);
    std::size_t shown_ = arguments_.count("top", 0).value_or(default_survivors_shown);
    std::optional<std::string> by_ = arguments_.one_of("by", {"operator", "file", "test"});
    Selection selection_ = read_selection(arguments_, project_);
    Selected selected_;
    MutationOptions options_;
    std::vector<KillingCell> cells_;
};

Mutate::Mutate(const Arguments& arguments) : arguments_(arguments) {
    if (by_ == "test" && !project_)
        fail("--by test is for a project; --matrix gives the kills of other tests");
    const std::string proofs =
        arguments.one_of("prove", {"none", "quick", "full"}).value_or(project_ ? "none" : "quick");
    refuse_foreign_file(arguments.text("stryker"), stryker_opening, "pest mutate");
    refuse_foreign_file(arguments.text("sarif"), sarif_opening, "pest mutate");
    refuse_foreign_file(arguments.text("matrix"), mutant_matrix_header, "pest mutate");
    check_html(arguments);
    options_ = {arguments.jobs(), arguments.has("full") || arguments.has("matrix") || by_ == "test",
                !arguments.has("no-prune"),
                proofs == "none"    ? Proofs::none
                : proofs == "quick" ? Proofs::quick
                                    : Proofs::full};
    if (arguments.has("matrix") || (project_ && options_.full))
        options_.on_kill = [this](std::size_t mutant, std::uint64_t test, Verdict verdict) {
            cells_.push_back({static_cast<std::uint32_t>(mutant), verdict, test});
        };
}

// Nothing need be left if little has changed, or all that is left has been judged by hand.
void Mutate::choose(const CodeView& code) {
    selected_ = select_mutants(code.metamutant, selection_);
    options_.chosen = selected_.mutants;
    if (std::ranges::count(options_.chosen, true) == 0 && !selection_.since &&
        selected_.accepted + selected_.suppressed == 0) {
        code.report_skipped(Format::csv, selected_.locations);
        fail("{} has nothing to mutate{}", code.project ? code.title : code.file_name(0),
             code.metamutant.mutants.empty() ? "" : " that the filters let through");
    }
}

std::string Mutate::matrix_text(const CodeView& code, const MutationResult& result) {
    std::ranges::sort(cells_, {}, [](const KillingCell& cell) { return std::pair(cell.mutant, cell.test); });
    std::string text(mutant_matrix_header);
    for (const KillingCell& cell : cells_)
        text += csv_row(
            {code.metamutant.mutants[cell.mutant].id, result.test_name(cell.test), name_of(cell.verdict)});
    return text;
}

void Mutate::report(const CodeView& code, Metamutant& metamutant, MutationResult& result,
                    const std::vector<TestKills>& tests) {
    const std::string matrix = arguments_.has("matrix") ? matrix_text(code, result) : "";
    drop_ignored(metamutant, result);
    if (!selection_.since && !result.outcomes.empty() &&
        result.outcomes.size() == result.count(MutantStatus::uncompilable)) {
        code.report_skipped(Format::csv, selected_.locations);
        fail("{} has nothing to mutate", code.project ? code.title : code.file_name(0));
    }
    if (const auto path = arguments_.text("matrix"))
        write_file(*path, matrix);
    if (const auto folder = arguments_.text("export"))
        export_mutants(metamutant, result, *folder);
    if (const auto path = arguments_.text("stryker"))
        write_file(*path, stryker_report(metamutant, result, code.file_names));
    if (const auto path = arguments_.text("sarif"))
        write_file(*path, sarif_report(metamutant, result));
    write_html(arguments_, code, result);

    const bool terminal = format_ == Format::table;
    if (terminal && by_ != "test")
        print(survivors_text(code, result, shown_));
    if (by_ == "test")
        print(tests_table(result, tests), format_);
    else if (by_ || (terminal && !result.outcomes.empty()))
        print(scores_by(by_ ? by_ == "file" : code.project, code, result), format_);
    else if (!terminal)
        print(every_mutant(code, result, format_), format_);
    if (terminal && by_ != "test")
        print(idle_tests_text(result, tests));
    code.report_skipped(format_, selected_.locations);
    const std::string score = result.outcomes.empty() ? "no mutant is left to judge"
                                                      : score_text(code, result, selected_, options_.full);
    terminal ? print('\n' + paint(score, Style::bold) + '\n') : note(score);
}

int Mutate::status(const MutationResult& result) const {
    if (!least_ || result.score().rate().value_or(1) >= *least_)
        return 0;
    note(fmt::format("the score is under {:g}%", 100 * *least_));
    return check_failed;
}

int Mutate::on_target() {
    TargetRun run(arguments_, {.light = true});
    const CodeView code = run.view();
    choose(code);
    std::size_t alone = 0;
    for (std::size_t mutant = 0; mutant < options_.chosen.size(); ++mutant)
        if (options_.chosen[mutant] &&
            !run.metamutant.locations[run.metamutant.mutants[mutant].location].skipped.empty())
            ++alone;
    if (alone > 0)
        note(fmt::format("{} cannot be in the metamutant; each is compiled by itself",
                         counted(alone, "mutant")));
    MutationAnalysis analysis(*run.batch, run.metamutant, options_);
    Baseline baseline;
    run.for_each_batch("mutants", [&](const Tests& tests, const Progress& progress) {
        baseline.check(run, tests);
        analysis.add(progress);
    });
    MutationResult result = analysis.result();
    run.report_unstable(result.unstable);
    report(code, run.metamutant, result);
    baseline.report();
    if (least_ && !baseline.passes()) {
        note("--fail-under needs every test to pass on the original; correct the test or the code");
        return check_failed;
    }
    return status(result);
}

int Mutate::on_project() {
    ProjectTarget project(arguments_);
    const CodeView code = project.view();
    choose(code);
    project.run_baseline(watch_of_mutants(project.metamutant, options_.chosen));
    ProjectMutationResult result = mutate_project(
        project, options_, !arguments_.has("fresh") && options_.prune, ProgressLine("mutants").callback());
    std::vector<std::uint64_t> tests;
    for (const std::size_t index : project.listed_cases())
        tests.push_back(index + 1);
    if (result.reused > 0)
        note(fmt::format("{} from an earlier run; --fresh works them out again",
                         counted(result.reused, "verdict is", "verdicts are")));
    if (result.by_clock > 0)
        note(fmt::format("{} by time, as blocked or busy outside the project's code; --timeout allows more",
                         counted(result.by_clock, "hang was judged", "hangs were judged")));
    report(code, project.metamutant, result,
           options_.full ? kills_by_test(result, cells_, tests) : std::vector<TestKills>());
    return status(result);
}

int run_mutate(const Arguments& arguments) { return Mutate(arguments).run(); }

const RegisterCommand mutate_command(
    {.name = "mutate",
     .summary = "Score tests by the mutants that they kill",
     .description =
         std::string("Makes every mutant in one compile, runs the tests on them and shows the survivors. The "
                     "score is the share killed of those that are not proved equivalent.\n") +
         target_description + project_description,
     .operands = {"[TARGET]", "[FILE]..."},
     .after_dashes = "FLAGS",
     .options = target_options() + project_options() +
                std::vector<Option>{
                    {"full", "", "run every test on every mutant, not only up to its first kill"},
                    {"fail-under", "SCORE",
                     "exit with status 1 below this score, such as 80%, or if a test fails on the original"},
                    {"prove", "EFFORT",
                     "to prove survivors equivalent: none (a project's default), quick (default) or full"},
                    {"operator", "NAMES", "only these operators, such as relational,deletion", true},
                    {"sample", "N", "only a seeded sample of N mutants"},
                    {"accept", "FILE", "leave out the survivors whose ids it lists"},
                    {"fresh", "", "reuse no verdict of an earlier run on the project"},
                    {"by", "WHAT", "sum up by operator, file or, for a project, test"},
                    {"top", "N", "how many survivors to show (default: 20)"},
                    {"export", "DIR", "write each mutant as a whole file, DIR/ID.c or .cpp"},
                    {"stryker", "FILE", "write a mutation-testing report in Stryker's JSON"},
                    {"sarif", "FILE", "write the survivors as SARIF 2.1.0, for code scanning"},
                    {"matrix", "FILE", "write every killing cell as CSV; implies --full"},
                    {"no-prune", "", "also run the cells in which a mutant cannot differ"},
                    html_option(),
                    format_option()},
     .examples = {{"pest mutate --build build --since origin/main", "a CMake project's changed lines"},
                  {"pest mutate --build-command make --test-command ./tests", "any other project"},
                  {"pest mutate triangle --strategy M", "what the Myers suite misses"},
                  {"pest mutate parse.c --function parse --suite tests.txt --fail-under 80% -- -Iinclude",
                   "in CI"},
                  {"pest mutate fuzz.c lib.c corpus/", "how good a libFuzzer corpus is"}},
     .run = run_mutate});

} // namespace
} // namespace pest
