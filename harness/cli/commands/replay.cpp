#include "trial/replay.hpp"

#include "base/text.hpp"
#include "cli/test_options.hpp"
#include "cli/views/miss_view.hpp"
#include "cli/views/output.hpp"
#include "corpus/module_files.hpp"
#include "corpus/program_files.hpp"
#include "execute/answers.hpp"
#include "suites/suite.hpp"

namespace pest {
namespace {

// Exact, but for a whole program's packed test, which is shown as people read it.
std::string replayed_input(const Module& module, const std::string& input) {
    return module.whole_program() ? test_text(input, true) : input;
}

std::string replayed_answer(const Answer& answer) {
    if (answer.verdict > Verdict::wrong)
        return fmt::format("{}: {}", name_of(answer.verdict), reason_text(answer));
    const char* const printed = answer.output.empty() || answer.value.empty() ? "" : ", and printed: ";
    const std::string text = answer.value + printed + answer.output;
    return answer.effects.empty()
               ? text
               : fmt::format("{}{}left {}", text, text.empty() ? "" : ", and ", answer.effects);
}

Table replay_rows(const Module& module, const Trial& trial, const std::vector<ReplayedKill>& kills) {
    Table table;
    for (const char* name : {"module", "strategy", "set", "variant", "test", "verdict", "input",
                             "oracle_answer", "variant_answer", "minimal_verdict", "minimal_input",
                             "minimal_oracle_answer", "minimal_variant_answer", "reason", "minimal_reason"})
        table.columns.push_back({name});
    const std::size_t kill_columns = table.columns.size();
    for (const char* name : {"missed", "tests_reached", "tests_infected", "nearest_test", "nearest_input"})
        table.columns.push_back({name});
    for (const ReplayedKill& kill : kills) {
        std::vector<Table::Cell> row{module.name, trial.strategy.name, trial.set,
                                     module.variants[kill.variant].name, kill.number};
        for (const AnsweredTest* test : {&kill.found, &kill.minimal})
            if (kill.number)
                row.insert(row.end(), {name_of(test->variant.verdict), replayed_input(module, test->input),
                                       replayed_answer(test->oracle), replayed_answer(test->variant)});
        if (kill.number)
            row.insert(row.end(), {reason_text(kill.found.variant), reason_text(kill.minimal.variant)});
        if (const std::optional<Miss> cause = kill.miss ? kill.miss->counts.miss() : std::nullopt) {
            const NearestMiss& miss = *kill.miss;
            row.resize(kill_columns);
            row.insert(row.end(),
                       {name_of(*cause), miss.counts.reached(), miss.counts.infected(), miss.number,
                        miss.number ? replayed_input(module, miss.test.input) : Table::Cell()});
        }
        row.resize(table.columns.size());
        table.add(std::move(row));
    }
    return table;
}

// Quoted, so that blanks show; a long text is cut, since --format csv and --out have all of it.
std::string replay_excerpt(const std::string& text, bool quoted) {
    constexpr std::size_t bytes_shown = 1000;
    const char* quote = quoted ? "\"" : "";
    return quote + printable(text.substr(0, bytes_shown)) + quote +
           (text.size() > bytes_shown ? fmt::format("... ({} bytes)", text.size()) : "");
}

std::string miss_story(const Module& module, const NearestMiss& miss) {
    const std::optional<Miss> cause = miss.counts.miss();
    if (!cause)
        return "";
    std::string text = fmt::format("  {:<11}{}\n", name_of(*cause), meaning_of(*cause));
    if (miss.number)
        text += fmt::format(
            "  reached by {}, of which it infects {}{}\n  nearest    {}, test {}\n    oracle   {}\n",
            counted(miss.counts.reached(), "test"), miss.counts.exact() ? "" : "at most ",
            miss.counts.infected(), replay_excerpt(replayed_input(module, miss.test.input), true),
            *miss.number, replay_excerpt(replayed_answer(miss.test.oracle), false));
    return text;
}

std::string replay_story(const Module& module, const Trial& trial, const ReplayedKill& kill, bool one_test) {
    const std::string& name = module.variants[kill.variant].name;
    const std::string set = fmt::format("{}, set {}", printable(trial.strategy.name), trial.set);
    if (!kill.number)
        return fmt::format("{} survives {} of {}\n", paint(printable(name), Style::bold),
                           one_test ? "that test" : counted(kill.tests, "test"), set) +
               (kill.miss ? miss_story(module, *kill.miss) : "");
    std::string text =
        fmt::format("{} is killed by test {} of {}: it {}\n", paint(printable(name), Style::bold),
                    *kill.number, set, words_of(kill.found.variant.reason));
    for (const AnsweredTest* test : {&kill.found, &kill.minimal})
        text += fmt::format("  {:<11}{}\n    oracle   {}\n    variant  {}\n",
                            test == &kill.found ? "as found" : "minimal",
                            replay_excerpt(replayed_input(module, test->input), true),
                            paint(replay_excerpt(replayed_answer(test->oracle), false), Style::green),
                            paint(replay_excerpt(replayed_answer(test->variant), false), Style::red));
    return text;
}

int run_replay(const Arguments& arguments) {
    const TestOptions options = read_test_options(arguments);
    const std::optional<std::string> out = arguments.text("out");
    if (out && fs::exists(*out))
        fail("{} exists; --out needs a new file", *out);
    const Workbench bench(with_domain(load_module(arguments.operands[0]), options));
    const Module& module = bench.module();
    const std::vector<StrategySpec> strategies = choose_strategies(module, options);
    if (strategies.size() != 1)
        fail("replay needs one --strategy or --suite, as it was given to run or compare");

    Trial trial{.strategy = strategies.front(),
                .seed = arguments.seed(),
                .set = arguments.count("set").value_or(1),
                .budget = {.tests = strategies.front().size},
                .oracle_feedback = arguments.has("oracle-feedback")};
    const std::optional<std::size_t> number = arguments.count("test");
    if (number > trial.budget.tests)
        fail("a set of {} has {}; give the --size that was run", trial.strategy.name,
             counted(trial.budget.tests, "test"));
    for (const std::string& name : std::span(arguments.operands).subspan(1))
        trial.variants.push_back(&find_variant(module, name) - module.variants.data());

    ProgressLine progress("replaying");
    const std::vector<ReplayedKill> kills =
        replay_kills(bench, trial, number, arguments.jobs(), progress.callback());
    Tests minimal;
    for (const ReplayedKill& kill : kills) {
        if (kill.number)
            minimal.add(kill.minimal.input);
        if (arguments.format() == Format::table)
            print((&kill == kills.data() ? "" : "\n") +
                  replay_story(module, trial, kill, number.has_value()));
    }
    if (arguments.format() != Format::table)
        print(replay_rows(module, trial, kills), arguments.format());
    if (out)
        write_suite(*out, minimal, module.whole_program());
    return 0;
}

const RegisterCommand replay_command({
    .name = "replay",
    .summary = "Find a kill again from its seed and set, and shrink it to a minimal test",
    .description =
        "Give the module, strategy, seed and size that run or compare was given; a comparison's trial is "
        "the set, and its budget the size. With no VARIANT, every variant's first kill is replayed. For a "
        "survivor it shows the test that came nearest.",
    .operands = {"MODULE", "[VARIANT]..."},
    .options = {{"strategy", "S", "the strategy, written as it was then"},
                {"suite", "FILE", "or the suite"},
                domain_option(),
                {"exhaustive", "", "or every test of the domain"},
                {"size", "N", "tests in the set (default: the module's, or 1000)"},
                {"set", "N", "the set or trial (default: 1)"},
                {"test", "N", "this test, and not the first that kills"},
                {"oracle-feedback", "", "a white-box strategy heard of the oracle, not the variant"},
                {"out", "FILE", "save the minimal tests as a new suite"},
                format_option(),
                jobs_option(),
                seed_option()},
    .examples = {{"pest replay triangle 231_v1 --strategy R10 --set 7",
                  "that set's first kill of one variant"},
                 {"pest replay triangle --strategy random --out minimal.csv",
                  "a minimal test for each fault found"}},
    .run = run_replay,
});

} // namespace
} // namespace pest
