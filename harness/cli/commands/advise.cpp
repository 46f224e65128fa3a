#include "advice/fresh_tests.hpp"
#include "base/diff.hpp"
#include "base/text.hpp"
#include "cli/own_file.hpp"
#include "cli/views/advice_view.hpp"
#include "cli/views/output.hpp"
#include "report/sarif.hpp"

#include <algorithm>
#include <pest/random.hpp>

namespace pest {
namespace {

constexpr std::size_t default_advice_rows = 10;
constexpr std::string_view patch_opening = "Candidate assertions from pest advise.\n";

AdviceLimits advice_limits(const Arguments& arguments) {
    AdviceLimits limits;
    limits.propagation = arguments.real("below").value_or(limits.propagation);
    if (!(limits.propagation > 0 && limits.propagation <= 1))
        fail("--below takes a propagation above 0 and at most 1, such as 0.25");
    if (const auto checks = arguments.count("max-checks"))
        limits.checks = static_cast<double>(*checks);
    return limits;
}

// The current folder if it holds the sources, or else the nearest one that does.
fs::path source_root(const Metamutant& metamutant) {
    const auto holds_all = [&](const fs::path& folder) {
        return std::ranges::none_of(metamutant.sources, [&](const SourceFile& source) {
            return source.path.lexically_relative(folder).string().starts_with("../");
        });
    };
    fs::path root = fs::current_path();
    if (!holds_all(root))
        root = metamutant.sources.front().path.parent_path();
    while (!holds_all(root))
        root = root.parent_path();
    return root;
}

// As git writes it, which GNU patch reads too.
std::string patch_file_name(const std::string& name) {
    if (name.find_first_of("\"\\\t\n") == name.npos)
        return name.find(' ') == name.npos ? name : name + '\t';
    return json_string(name);
}

void write_patch(const std::string& file, const Metamutant& metamutant,
                 const std::vector<Assertion>& assertions) {
    const fs::path root = source_root(metamutant);
    Program patched = asserted_program(metamutant, assertions);
    std::string diff;
    for (const SourceFile& source : metamutant.sources) {
        const std::string name = source.path.lexically_relative(root);
        diff += unified_diff(source.text, file_of(patched, source).text, patch_file_name("a/" + name),
                             patch_file_name("b/" + name));
    }
    write_file(file, diff.empty() ? "" : std::string(patch_opening) + "\n" + diff);
    note(diff.empty() ? fmt::format("there is no assertion to add, so {} is empty", file)
                      : fmt::format("to add {}: patch -p1{} < {}", counted(assertions.size(), "assertion"),
                                    root == fs::current_path() ? "" : " -d " + shell_word(root.string()),
                                    shell_word(file)));
}

// With `everywhere`, for every reached place that can have one, masked or not.
std::vector<std::size_t> locations_to_assert(const Metamutant& metamutant, const PieResult& result,
                                             AdviceLimits limits, bool everywhere) {
    if (everywhere)
        limits.propagation = 2;
    std::vector<std::size_t> locations;
    for (const Advice& advice : advise(metamutant, result, limits))
        if (advice.kind == AdviceKind::assertion)
            locations.push_back(advice.location);
    return locations;
}

void print_placement(TargetRun& run, const Arguments& arguments, std::vector<Assertion> assertions,
                     const std::vector<Candidate>& candidates, const Tests& judging) {
    const std::size_t advised = assertions.size();
    if (advised == 0)
        note("no assertion is advised, so there is nothing to compare");
    for (const Candidate& candidate : candidates)
        if (candidate.obstacle.empty() &&
            std::ranges::count(assertions, candidate.assertion.location, &Assertion::location) == 0)
            assertions.push_back(candidate.assertion);
    std::vector<Variant> variants = run.bench.module().variants;
    Random(run.seed).shuffle(variants);
    variants.resize(advised == 0 ? 0 : std::min<std::size_t>(variants.size(), *arguments.count("variants")));
    run.batch->load(judging, run.jobs);
    const Placement placement = compare_placement(*run.batch, run.metamutant, assertions, advised, variants,
                                                  run.jobs, ProgressLine("variants").callback());
    print(placement_table(run.bench.module().name, placement, assertions.size(), arguments.format()),
          arguments.format());
}

void print_effect(TargetRun& run, const Arguments& arguments, const std::vector<Assertion>& assertions,
                  const DividedTests& tests) {
    const Format format = arguments.format();
    const Tests measuring = some_tests(tests.fresh, 0, tests.choosing.size());
    run.batch->load(measuring, run.jobs);
    const Table table = effect_table(
        measure_assertions(*run.batch, run.metamutant, assertions, measuring, run.seed, run.jobs),
        assertions);
    const std::string heading =
        fmt::format("With {}, on fresh tests", counted(assertions.size(), "assertion"));
    if (format == Format::table)
        print("\n" + paint(heading, Style::bold) + "\n");
    if (format == Format::table || arguments.has("effect"))
        print(table, format);
    else
        for (const Table::Row& row : table.rows)
            note(fmt::format("{}: {} before the patch, {} after", cell_text(row.cells[0]),
                             cell_text(row.cells[1]), cell_text(row.cells[2])));
}

DividedTests divided_tests(TargetRun& run) {
    TestDivider divider(*run.batch, run.metamutant, run.seed);
    run.for_each_batch("tests", [&](const Tests& tests, const Progress&) { divider.add(tests); });
    DividedTests tests = divider.divide(run.bench, run.strategies, run.jobs);
    if (tests.held_back)
        note(fmt::format("of {}, {} choose the advice and reach all that any does; {} are fresh",
                         counted(tests.given, "valid test"), tests.choosing.size(), tests.fresh.size()));
    return tests;
}

int run_advise(const Arguments& arguments) {
    const Format format = arguments.format();
    const AdviceLimits limits = advice_limits(arguments);
    const bool comparing = arguments.count("variants").has_value();
    const std::size_t top =
        arguments.count("top").value_or(format == Format::table ? default_advice_rows : SIZE_MAX);
    const std::size_t most_assertions = arguments.count("assertions").value_or(SIZE_MAX);
    if (comparing && arguments.has("effect"))
        fail("--variants and --effect each print a table of their own; give one of them");
    if (arguments.has("patch") && arguments.text("patch") == arguments.text("sarif"))
        fail("--patch and --sarif name the same file; give each its own");
    refuse_foreign_file(arguments.text("patch"), patch_opening, "pest advise");
    refuse_foreign_file(arguments.text("sarif"), sarif_opening, "pest advise");
    TargetRun run(arguments, {.sample_scope = true});
    if (comparing && run.bench.module().variants.empty())
        fail("--variants needs a module that has variants, and {} has none", run.bench.module().name);

    DividedTests tests = divided_tests(run);
    const Tests judging = some_tests(tests.fresh, 0, comparing ? tests.fresh.size() / 4 : 0);
    tests.fresh = some_tests(tests.fresh, judging.size(), SIZE_MAX);
    run.batch->load(tests.choosing, run.jobs);
    const PieResult result = propagation_analysis(*run.batch, run.metamutant, tests.choosing, run.seed,
                                                  run.jobs, ProgressLine("PIE").callback());
    run.report_unstable(result.unstable == result.tests ? tests.given : result.unstable);
    if (result.locations.empty()) {
        run.report_skipped(Format::csv);
        fail("{} has no location that can be analysed", run.file_name(0));
    }
    const std::vector<Candidate> candidates = propose_assertions(
        *run.batch, run.metamutant, locations_to_assert(run.metamutant, result, limits, comparing),
        tests.fresh, run.seed, run.jobs);
    std::vector<Proposal> proposals =
        with_candidates(advise(run.metamutant, result, limits), result, candidates);
    std::size_t asserted = 0;
    std::erase_if(proposals,
                  [&](const Proposal& each) { return each.candidate && ++asserted > most_assertions; });
    const std::vector<Assertion> assertions = assertions_of(proposals);

    if (const auto file = arguments.text("sarif"))
        write_file(*file, sarif_report(run.metamutant, proposals, source_root(run.metamutant)));
    if (const auto file = arguments.text("patch"))
        write_patch(*file, run.metamutant, assertions);
    if (comparing) {
        print_placement(run, arguments, assertions, candidates, judging);
        return 0;
    }
    if (proposals.empty() && format == Format::table)
        print("No advice: the tests reach every location, and each shows its faults.\n");
    else if (!arguments.has("effect"))
        print(advice_table(run, result, proposals, format, top), format);
    if (assertions.empty() && arguments.has("effect"))
        note("no assertion is advised, so there is nothing to measure");
    else if (!assertions.empty() && (arguments.has("patch") || arguments.has("effect")))
        print_effect(run, arguments, assertions, tests);
    run.report_skipped(format);
    return 0;
}

const RegisterCommand advise_command(
    {.name = "advise",
     .summary = "Say where to add tests, assertions and inspections",
     .description =
         std::string(
             "Code that no test reaches needs a test. Where the answer hides a wrong value, an assertion "
             "is proposed from the values seen, and kept if it holds on fresh tests; it is a candidate "
             "for you to judge. Where none can be stated, or it would cost too much, inspect the code.\n") +
         target_description,
     .operands = {"TARGET", "[FILE]..."},
     .after_dashes = "FLAGS",
     .options =
         target_options() +
         std::vector<Option>{
             {"patch", "FILE", "write the assertions as a diff, and measure what they gain on fresh tests"},
             {"sarif", "FILE", "write the advice as SARIF 2.1.0"},
             {"assertions", "K", "only the K best assertions (default: all)"},
             {"below", "P", "advise where propagation is below P (default: 0.5)"},
             {"max-checks", "N", "inspect where an assertion would run over N times a test (default: 1000)"},
             {"top", "N", "print N entries of each kind (default: 10 in a table)"},
             {"effect", "", "print only testability and kills before and after the assertions"},
             {"variants", "N", "compare advised with random places, on up to N of the module's variants"},
             format_option()},
     .examples = {{"pest advise triangle --strategy R100", "what these tests leave hidden"},
                  {"pest advise roots.c --function solve --domain a=0..10,b=1..99 --patch asserts.diff",
                   "a diff, and its effect"},
                  {"pest advise parse.c --function parse --suite tests.txt --sarif advice.sarif", "for CI"}},
     .run = run_advise});

} // namespace
} // namespace pest
