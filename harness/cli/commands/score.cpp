#include "base/text.hpp"
#include "cli/test_options.hpp"
#include "cli/views/output.hpp"
#include "trial/suite_scores.hpp"

namespace pest {
namespace {

Table::Cell score_cell(Share share) {
    const std::optional<double> rate = share.rate();
    return rate ? Table::Cell(*rate).shown_as(percent_text(*rate)) : Table::Cell();
}

Table score_table(Format format) {
    Table table{{{"module"},
                 {"suite"},
                 {"tests"},
                 {"invalid"},
                 {"line_coverage", "lines"},
                 {"branch_coverage", "branches"},
                 {"mutation_score", "mutants"},
                 {"variants"},
                 {"variants_killed", "killed"}}};
    if (!for_people(format))
        for (const char* name : {"set", "lines", "lines_covered", "branches", "branches_covered", "mutants",
                                 "mutants_killed", "killed", "module_hash"})
            table.columns.push_back({name});
    return table;
}

void add_score_rows(Table& table, Format format, const Module& module, const std::string& hash,
                    const std::vector<SuiteScore>& scores) {
    for (std::size_t at = 0; at < scores.size(); ++at) {
        const SuiteScore& score = scores[at];
        const bool one_of_several = score.set > 1 || (at + 1 < scores.size() && scores[at + 1].set > 1);
        const Table::Cell suite(score.suite);
        std::vector<Table::Cell> row{
            module.name,
            one_of_several ? suite.shown_as(fmt::format("{}, set {}", printable(score.suite), score.set))
                           : suite,
            score.tests,
            score.invalid,
            score_cell(score.lines),
            score_cell(score.branches),
            score_cell(score.mutants),
            module.variants.size(),
            score.killed_variants.size()};
        if (!for_people(format)) {
            std::vector<std::string> killed;
            killed.reserve(score.killed_variants.size());
            for (const std::size_t variant : score.killed_variants)
                killed.push_back(module.variants[variant].name);
            row.insert(row.end(), {score.set, score.lines.trials, score.lines.hits, score.branches.trials,
                                   score.branches.hits, score.mutants.trials, score.mutants.hits,
                                   join(killed, " "), hash});
        }
        table.add(std::move(row));
    }
}

int run_score(const Arguments& arguments) {
    TestOptions options = read_test_options(arguments);
    // A shell turns `--suite *.csv` into one option and many operands. No module is a file.
    std::vector<std::string> names;
    for (const std::string& operand : arguments.operands)
        (!names.empty() && fs::is_regular_file(operand) ? options.suites : names).push_back(operand);

    // Everything is read before anything runs, so that a mistyped name costs no time.
    std::vector<std::pair<Module, std::vector<StrategySpec>>> runs;
    for (const std::string& name : names) {
        Module module = load_module(name);
        std::vector<StrategySpec> strategies = choose_strategies(with_domain(module, options), options);
        runs.emplace_back(std::move(module), std::move(strategies));
    }
    const Format format = arguments.format();
    Table table = score_table(format);
    for (const auto& [module, strategies] : runs) {
        ProgressLine progress(module.name);
        const ModuleScores scores = score_suites(
            Workbench(with_domain(module, options)), strategies,
            {arguments.seed(), arguments.jobs(), !arguments.has("no-mutants"), progress.callback()});
        add_score_rows(table, format, module, module_hash(module), scores.suites);
        for (const std::string& caveat : scores.caveats)
            note(fmt::format("{}: {}", module.name, caveat));
    }
    print(table, format);
    return 0;
}

const RegisterCommand score_command({
    .name = "score",
    .summary = "Give each suite's coverage, mutation score and real kills, from one pass",
    .description =
        "There is a row for each suite, and for each set of a strategy. Coverage and mutants are the "
        "oracle's, and invalid tests count in neither. A file among the operands is one more suite.",
    .operands = {"MODULE..."},
    .options = test_options() + std::vector<Option>{{"no-mutants", "",
                                                     "skip the mutation score, which takes most of the time"},
                                                    format_option(),
                                                    jobs_option(),
                                                    seed_option()},
    .examples = {{"pest score triangle --suite mine.csv --suite yours.csv", "two suites side by side"},
                 {"pest score triangle --strategy random --sets 1000 --size 30 --format csv",
                  "data for a study of adequacy"}},
    .run = run_score,
});

} // namespace
} // namespace pest
