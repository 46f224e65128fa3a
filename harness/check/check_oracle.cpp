// The rules for an oracle: one answer for each test, with no undefined behaviour.
#include "base/text.hpp"
#include "check/check_rules.hpp"
#include "check/witness.hpp"
#include "execute/runner.hpp"
#include "generate/test_stream.hpp"
#include "suites/suite.hpp"

#include <algorithm>

namespace pest {
namespace {

constexpr std::size_t oracle_random_tests = 1000;
constexpr std::size_t most_sanitized_tests = 600; // of each kind: each needs a process of its own

std::string answer_in_words(const Answer& answer) {
    if (answer.verdict != Verdict::pass && answer.verdict != Verdict::wrong)
        return fmt::format("a {}", name_of(answer.verdict));
    return '"' + abridged(printable(trim(answer.value + ' ' + answer.output)), 80) + '"';
}

class OracleCheck {
  public:
    OracleCheck(const Workbench& bench, unsigned jobs)
        : module_(bench.module()), batch_(module_), jobs_(jobs) {
        const std::array<BuildOptions, 3> builds{{{}, {.optimisation = 0}, {.sanitize = true}}};
        parallel_for(builds.size(), jobs, [&](std::size_t i, unsigned) {
            subjects_[i] = build_subject(module_, module_.oracle, builds[i]);
        });
    }

    // `declared` is false for tests that PEST made up from the signature alone.
    void check(const Tests& tests, bool declared) {
        if (tests.empty())
            return;
        batch_.load(tests, jobs_);
        check_again(tests, subjects_[0], "when run again");
        check_sanitized(tests, declared);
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
        const std::string first = answer_in_words(batch_.oracle_answer(test));
        const std::string second = answer_in_words(runner.observe({test}));
        findings.push_back({"oracle", "repeatable",
                            fmt::format("disagrees with itself on {}: it gives {}, but {} {}",
                                        quoted_test(module_, tests[test]), first,
                                        first == second ? "something else" : second, when)});
    }

    void check_sanitized(const Tests& tests, bool declared) {
        Runner runner(batch_, subjects_[2]);
        int reports_left = 10; // each takes a tenth of a second
        for (std::uint32_t test = 0; test < std::min(tests.size(), most_sanitized_tests) &&
                                     reports_left > 0 && !has_broken("sanitizer");
             ++test) {
            const bool crashed = batch_.oracle_answer(test).verdict == Verdict::crash;
            if (!crashed && !batch_.valid(test))
                continue;
            const std::string finding = sanitizer_finding(runner.observe({test}));
            if (finding.empty())
                continue;
            // A made-up test may break a precondition. That harms no verdict if it is then invalid, or just
            // wraps.
            const bool harmless =
                !declared && (crashed || finding.find("cannot be represented") != finding.npos);
            if (reports_left-- == 10 || !harmless)
                findings.push_back(
                    {"oracle", "sanitizer",
                     fmt::format("trips a sanitizer on {}: {}{}", quoted_test(module_, tests[test]), finding,
                                 harmless ? "; if no test should be like that, give [domain] in module.toml, "
                                            "or an inputs.cpp"
                                          : ""),
                     !harmless});
        }
    }

    const Module& module_;
    Batch batch_;
    unsigned jobs_;
    std::array<Subject, 3> subjects_; // as usual, unoptimised, sanitized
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
