// The rules for an oracle: one answer for each test, with no undefined behaviour.
#include "base/text.hpp"
#include "check/check_rules.hpp"
#include "check/witness.hpp"
#include "execute/answers.hpp"
#include "execute/runner.hpp"
#include "generate/test_stream.hpp"
#include "suites/suite.hpp"

#include <algorithm>

namespace pest {
namespace {

constexpr std::size_t oracle_random_tests = 1000;

class OracleCheck {
  public:
    OracleCheck(const Workbench& bench, unsigned jobs)
        : module_(bench.module()), batch_(module_), jobs_(jobs) {
        const std::array<BuildOptions, 3> builds{{{}, {.optimisation = 0}, {.strict = true}}};
        parallel_for(builds.size(), jobs, [&](std::size_t i, unsigned) {
            subjects_[i] = build_subject(module_, module_.oracle, builds[i]);
        });
    }

    // `declared` is false for tests that PEST made up from the signature alone.
    void check(const Tests& tests, bool declared) {
        if (tests.empty())
            return;
        batch_.load(tests, jobs_);
        check_screened(tests);
        check_again(tests, subjects_[0], "when run again");
        check_soundness(tests, declared);
        if (!has_broken("sanitizer"))
            check_again(tests, subjects_[1], "when built without optimisation");
    }

    void check_suite(const Workbench& bench, const fs::path& suite) {
        const StrategySpec strategy = suite_strategy(suite);
        std::size_t invalid = 0;
        std::size_t seen = 0;
        std::string first;
        for_each_batch(bench, {strategy}, 0, [&](const Tests& tests) {
            batch_.load(tests, jobs_);
            for (std::size_t test = 0; test < tests.size(); ++test)
                if (!batch_.valid(test) && invalid++ == 0)
                    first = fmt::format("{} {}: {}", tests.row(test) > 0 ? "line" : "test",
                                        tests.row(test) > 0 ? tests.row(test) : seen + test + 1,
                                        batch_.why_invalid(test));
            seen += tests.size();
        });
        if (invalid > 0)
            findings.push_back(
                {suite.lexically_relative(module_.folder), "suite",
                 fmt::format("has {}, which cannot kill; {}", counted(invalid, "invalid test"), first),
                 false});
    }

    std::vector<Finding> findings;

  private:
    bool has_broken(std::string_view rule) const {
        return std::any_of(findings.begin(), findings.end(),
                           [&](const Finding& finding) { return finding.broken && finding.rule == rule; });
    }

    void check_again(const Tests& tests, const Subject& subject, std::string_view when) {
        if (has_broken("repeatable"))
            return;
        Runner runner(batch_, subject, {.stop_at_first_kill = true});
        const std::span<const Verdict> verdicts = runner.run();
        const std::uint32_t test = std::find_if(verdicts.begin(), verdicts.end(), kills) - verdicts.begin();
        if (test == verdicts.size())
            return;
        const std::string first = answer_in_brief(batch_.oracle_answer(test));
        const std::string second = answer_in_brief(runner.observe({test}));
        findings.push_back({"oracle", "repeatable",
                            fmt::format("disagrees with itself on {}: it gives {}, but {} {}",
                                        quoted_test(module_, tests[test]), first,
                                        first == second ? "something else" : second, when)});
    }

    // Loading a batch runs the oracle twice, and finds most of what does not repeat.
    void check_screened(const Tests& tests) {
        for (std::size_t test = 0; test < tests.size() && !has_broken("repeatable"); ++test)
            if (const Reason reason = batch_.valid(test) ? Reason::none : batch_.oracle_answer(test).reason;
                verdict_of(reason) == Verdict::invalid)
                findings.push_back({"oracle", "repeatable",
                                    fmt::format("disagrees with itself on {}: it {}",
                                                quoted_test(module_, tests[test]), words_of(reason))});
    }

    void check_soundness(const Tests& tests, bool declared) {
        Runner strict(batch_, subjects_[2]);
        const std::span<const Verdict> run = strict.run();
        const std::vector<Verdict> verdicts(run.begin(), run.end());
        bool noted = false;
        for (std::uint32_t test = 0; test < tests.size() && !has_broken("sanitizer"); ++test) {
            if (verdicts[test] != Verdict::crash && batch_.valid(test))
                continue;
            const Answer answer = batch_.valid(test) ? strict.observe({test}) : batch_.oracle_answer(test);
            // A made-up test may break a precondition. That harms no verdict if it is then invalid, or just
            // wraps.
            const bool harmless =
                !declared && (!batch_.valid(test) || answer.detail.starts_with("a signed overflow"));
            if (!is_unsound(answer.reason) || (harmless && std::exchange(noted, true)))
                continue;
            findings.push_back(
                {"oracle", "sanitizer",
                 fmt::format("on {} it {}{}", quoted_test(module_, tests[test]), reason_text(answer),
                             harmless ? "; if no test should be like that, give [domain] in "
                                        "module.toml, or an inputs.cpp"
                                      : ""),
                 !harmless});
        }
    }

    const Module& module_;
    Batch batch_;
    unsigned jobs_;
    std::array<Subject, 3> subjects_; // as usual, unoptimised, strict
};

} // namespace

std::vector<Finding> check_oracle(const Workbench& bench, const CheckOptions& options) {
    const Module& module = bench.module();
    OracleCheck oracle(bench, options.jobs);
    oracle.check(known_tests(bench), true);
    oracle.check(random_tests(bench, options.seed, 0, oracle_random_tests),
                 module.inputs || !module.domain.empty());
    for (const fs::path& suite : suites_in(module.folder))
        oracle.check_suite(bench, suite);
    return oracle.findings;
}

} // namespace pest
