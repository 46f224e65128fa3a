#include "base/diff.hpp"
#include "base/text.hpp"
#include "cli/target.hpp"
#include "cli/views/output.hpp"
#include "corpus/module_files.hpp"
#include "corpus/program_files.hpp"
#include "execute/answers.hpp"
#include "generate/test_stream.hpp"
#include "transform/adequacy.hpp"
#include "transform/transformed_search.hpp"

#include <algorithm>

namespace pest {
namespace {

constexpr std::size_t sampled_suites = 200;
constexpr std::size_t usual_search_budget = 20'000;

TransformPlan read_transform_plan(const Arguments& arguments) {
    TransformPlan plan = parse_transform_plan(arguments.has("apply") ? join(arguments.all("apply"), "+")
                                                                     : usual_transformations);
    if (arguments.has("width") && !plan.has("widen"))
        fail("--width goes with --apply widen");
    plan.width = arguments.real("width").value_or(plan.width);
    if (!(plan.width > 0 && plan.width <= widest_neighbourhood))
        fail("--width takes a number above 0 and at most {}", widest_neighbourhood);
    return plan;
}

std::string target_file_name(const Target& target, const fs::path& file) {
    const auto known = target.names.find(file);
    return known != target.names.end() ? known->second
                                       : file.lexically_proximate(target.module.folder).string();
}

Table transform_note_table(const Target& target, const std::vector<TransformNote>& notes) {
    Table table{
        {{"file"}, {"line"}, {"column"}, {"transformation"}, {"status"}, {.name = "detail", .wraps = true}}};
    for (const TransformNote& one : notes)
        table.add({target_file_name(target, one.file), one.line, one.column, one.transformation,
                   one.changed ? "changed" : "left", one.text});
    return table;
}

void note_what_was_left(const Target& target, const std::vector<TransformNote>& notes) {
    std::size_t left = 0;
    for (const TransformNote& one : notes) {
        if (one.changed)
            continue;
        ++left;
        note(fmt::format("{}:{}:{}: left alone by {}: {}", target_file_name(target, one.file), one.line,
                         one.column, one.transformation == "any" ? "all" : one.transformation, one.text));
    }
    note(fmt::format("{}, {} left alone", counted(notes.size() - left, "change"), counted(left, "place")));
}

void write_transformed(const Arguments& arguments, const Target& target, const Program& before,
                       const Program& after) {
    std::vector<std::size_t> files;
    for (std::size_t file = 0; file < after.files.size(); ++file)
        if ((file == 0 && !target.module.folder.empty()) ||
            std::count(target.analysed.begin(), target.analysed.end(), after.files[file].path) != 0)
            files.push_back(file);
    std::string text;
    for (const std::size_t file : files) {
        const std::string name = target_file_name(target, after.files[file].path);
        if (arguments.has("diff"))
            text += unified_diff(before.files[file].text, after.files[file].text, name, name);
        else
            text +=
                (files.size() > 1 ? fmt::format("/* {} */\n", printable(name)) : "") + after.files[file].text;
    }
    const auto out = arguments.text("out");
    if (!out)
        return print(arguments.has("diff")    ? paint_diff(text)
                     : output_screen().colour ? printable(text, "\n\r\t")
                                              : text);
    if (fs::exists(fs::symlink_status(*out)))
        fail("{} exists, and pest transform overwrites nothing; give --out a new name", *out);
    if (files.size() > 1 && !arguments.has("diff"))
        fail("the program has {} files, and --out writes one; add --diff", files.size());
    write_file(*out, text);
}

Table adequacy_table(const Arguments& arguments, const Target& target, const Workbench& bench,
                     const Program& before, const Program& after) {
    Batch batch(bench.module());
    AdequacyMeter meter(batch, before, after);
    for_each_batch(bench, target.strategies, arguments.seed(), [&](const Tests& tests) {
        batch.load(tests, arguments.jobs());
        meter.add(tests);
    });
    const Adequacy adequacy = meter.measure(sampled_suites, arguments.seed());
    if (adequacy.same_answers.trials == 0)
        fail("no test was valid; give tests with --domain, --suite or --strategy");
    Table table{{{"measure"}, {"hits"}, {"trials"}, {"rate"}, {"low"}, {"high"}}};
    const auto add = [&](const char* name, const char* for_people, Share share) {
        const Interval interval = exact_interval(share);
        table.add({Table::Cell(name).shown_as(for_people), share.hits, share.trials, share.rate(),
                   share.trials != 0 ? Table::Cell(interval.low) : Table::Cell(),
                   share.trials != 0 ? Table::Cell(interval.high) : Table::Cell()});
    };
    add("adequate_suites", "adequate suites that suit the original", adequacy.adequate_suites);
    add("same_answers", "tests with the same verdict", adequacy.same_answers);
    add("true_failures", "failures that the original shares", adequacy.true_failures);
    return table;
}

Table findings_table(const Arguments& arguments, const Target& target, const Workbench& bench,
                     const TransformPlan& plan) {
    if (!target.tests.strategies.empty() || !target.tests.suites.empty() || target.tests.exhaustive ||
        target.tests.sets || arguments.has("variant"))
        fail("--search makes its own tests for the oracle; it takes --domain, --size and --seed");
    const SearchFindings findings =
        search_transformed(bench, plan, target.tests.size.value_or(usual_search_budget), arguments.seed());
    Table table{{{"finding"}, {"test"}, {"steps"}, {"detail"}, {.name = "input", .wraps = true}}};
    const auto add = [&](std::string_view name, const FoundTest& finding) {
        const bool failed = kills(finding.answer.verdict);
        table.add({name, finding.number, failed ? Table::Cell() : Table::Cell(finding.answer.steps),
                   reason_text(finding.answer), test_text(finding.input, bench.module().whole_program())});
    };
    if (findings.worst) {
        add("worst", *findings.worst);
        add("best", *findings.best);
    }
    for (const FoundTest& failure : findings.failures)
        add(name_of(failure.answer.verdict), failure);
    return table;
}

int run_transform(const Arguments& arguments) {
    const bool writes_source = arguments.has("diff") || arguments.has("out");
    if (arguments.has("list") + arguments.has("check") + arguments.has("search") + writes_source > 1)
        fail("choose one of --list, --check, --search, and --diff or --out");
    TransformPlan plan = read_transform_plan(arguments);
    const Format format = arguments.format();
    const Target target = read_target(arguments);
    for (const SourceFile& file : target.module.oracle.files)
        if (std::ranges::count(target.analysed, file.path) == 0)
            plan.only_linked.push_back(file.path);
    const Workbench bench(target.module);
    const Module& module = bench.module();
    if (arguments.has("search")) {
        print(findings_table(arguments, target, bench, plan), format);
        return 0;
    }
    const auto variant = arguments.text("variant");
    const Program original =
        variant ? variant_program(module, find_variant(module, *variant)) : module.oracle;
    Transformed transformed = transform_program(module, original, plan);
    if (arguments.has("check")) {
        if (plan.has("state"))
            fail("state leaves the function as it is and changes what a test is, so --check has nothing to "
                 "compare");
        print(adequacy_table(arguments, target, bench, original, transformed.program), format);
        return 0;
    }
    if (plan.has("state"))
        add_sequence_driver(bench, transformed);
    if (arguments.has("list")) {
        print(transform_note_table(target, transformed.notes), format);
        return 0;
    }
    write_transformed(arguments, target, original, transformed.program);
    note_what_was_left(target, transformed.notes);
    return 0;
}

std::string transform_description() {
    std::string text =
        "Prints a copy of the source on which a search finds tests more easily. To generate on it and "
        "judge on the original, use --strategy search:transform=NAME+NAME with run or compare.\n";
    for (const Transformation& transformation : transformations())
        text += fmt::format("{}: {}.\n", transformation.name, transformation.summary);
    return text + target_description;
}

const RegisterCommand transform_command(
    {.name = "transform",
     .summary = "Rewrite a program so that a search can find tests for it",
     .description = transform_description(),
     .operands = {"TARGET", "[FILE]..."},
     .after_dashes = "FLAGS",
     .options =
         std::vector<Option>{
             {"apply", "NAME+NAME", fmt::format("the transformations (default: {})", usual_transformations),
              true},
             {"width", "DISTANCE", "how far widen reaches (default: 16)"},
             {"variant", "NAME", "transform this variant of the module, not its oracle"},
             {"diff", "", "print the changes as a unified diff"},
             {"out", "FILE", "write to this new file"},
             {"list", "", "a table of each place changed or left alone"},
             {"check", "", "measure, on the tests named, what the transformation keeps"},
             {"search", "", "search on the copy, and report the original's failures and extreme step counts"},
             format_option()} +
         target_options(),
     .examples = {{"pest transform triangle --apply flags --diff", "what flag removal changes"},
                  {"pest transform sort.c --function sort --apply steps --search",
                   "the worst and the best case"},
                  {"pest transform lift --apply slice-branches --check",
                   "whether adequate suites stay adequate"}},
     .run = run_transform});

} // namespace
} // namespace pest
