#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/views/output.hpp"
#include "corpus/module_files.hpp"
#include "corpus/program_files.hpp"
#include "corpus/taxonomy.hpp"
#include "execute/answers.hpp"
#include "execute/runner.hpp"

#include <algorithm>

namespace pest {
namespace {

std::string test_to_try(const Module& module, const Arguments& arguments) {
    const std::vector<std::string> words(arguments.operands.begin() + 1, arguments.operands.end());
    if (!words.empty() + arguments.has("file") + arguments.has("witness") != 1)
        fail("try needs one test: INPUT (\"\" for the empty test), --file FILE or --witness VARIANT");
    if (const auto name = arguments.text("witness")) {
        const Variant& variant = find_variant(module, *name);
        if (!variant.witness)
            fail("{} has no witness in variants.toml", variant.name);
        return *variant.witness;
    }
    if (const auto file = arguments.text("file"))
        return test_from_file(*file, module.whole_program());
    return module.whole_program() ? packed_line(join(words, " "), {}) : join(words, " ");
}

Table answer_table(const Module& module, const std::vector<Answer>& answers, Format format) {
    using Part = std::function<std::string(const Answer&)>;
    const auto is_used = [&](const Part& part) {
        return !for_people(format) ||
               std::ranges::any_of(answers, [&](const Answer& answer) { return !part(answer).empty(); });
    };
    const std::vector<std::pair<const char*, Part>> parts{
        {"answer", &Answer::value},
        {"output", &Answer::output},
        {"detail", &Answer::detail},
        {"effects", &Answer::effects},
        {"reason", [](const Answer& answer) { return std::string(words_of(answer.reason)); }}};
    Table table{{{"subject"}, {"verdict"}}};
    for (const auto& [name, part] : parts)
        if (is_used(part))
            table.columns.push_back({.name = name, .wraps = true});
    for (std::size_t i = 0; i < answers.size(); ++i) {
        const bool killed = kills(answers[i].verdict);
        std::vector<Table::Cell> row{i == 0 ? "oracle" : module.variants[i - 1].name,
                                     name_of(answers[i].verdict)};
        for (const auto& [name, part] : parts) {
            constexpr std::size_t longest_shown = 400;
            const std::string text = part(answers[i]);
            // For people, a variant that passes has nothing to add to the oracle's row.
            if (is_used(part))
                row.push_back(Table::Cell(text).shown_as(
                    i > 0 && answers[i].verdict == Verdict::pass ? "" : abridged(text, longest_shown)));
        }
        if (answers[i].verdict != Verdict::unjudged)
            row[1].style = killed ? Style::red : Style::green;
        table.add(std::move(row));
    }
    return table;
}

int run_try(const Arguments& arguments) {
    Module module = load_module(arguments.operands[0]);
    Tests tests;
    tests.add(test_to_try(module, arguments));
    select_variants(module, arguments.all("variant"));
    select_classes(module, load_taxonomy(), arguments.all("class"));

    Batch batch(module);
    batch.load(tests);
    if (!batch.valid(0))
        fail("the test is invalid, so it kills nothing: {}", batch.why_invalid(0));
    const std::vector<Subject> subjects =
        build_variants(module, arguments.jobs(), ProgressLine("compiling").callback());
    std::vector<Answer> answers(subjects.size() + 1, batch.oracle_answer(0));
    parallel_for(subjects.size(), arguments.jobs(), [&](std::size_t i, unsigned) {
        answers[i + 1] = in_variants_words(Runner(batch, subjects[i]).observe({}), module, module.variants[i],
                                           batch.signature());
    });

    print(answer_table(module, answers, arguments.format()), arguments.format());
    const auto killed = std::count_if(answers.begin(), answers.end(),
                                      [](const Answer& answer) { return kills(answer.verdict); });
    if (arguments.format() == Format::table)
        print(fmt::format("\nThe test kills {} of {}.\n", killed, counted(subjects.size(), "variant")));
    return 0;
}

const RegisterCommand try_command(
    {.name = "try",
     .summary = "Run one test on a module's oracle and its variants",
     .description = "The words of INPUT, joined by spaces, are read like one line of a suite. Put -- before "
                    "words that look like options.",
     .operands = {"MODULE", "[INPUT]..."},
     .options = {{"file", "FILE",
                  "take the test from this file, byte for byte; a program gets it as standard input"},
                 {"witness", "VARIANT", "take that variant's witness as the test"},
                 {"variant", "NAME", "run only this variant", true},
                 {"class", "CODE", "run only the variants in this Beizer class or below it", true},
                 format_option(),
                 jobs_option(),
                 seed_option()},
     .examples = {{"pest try triangle 5 5 5", "which variants this test kills"},
                  {"pest try triangle ' 3 4 5 x'", "quotes keep the blanks"},
                  {"pest try triangle --witness 3143_v2", "what a hard fault does"}},
     .run = run_try});

} // namespace
} // namespace pest
