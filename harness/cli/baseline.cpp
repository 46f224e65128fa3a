#include "cli/baseline.hpp"

#include "base/text.hpp"
#include "cli/views/output.hpp"
#include "corpus/program_files.hpp"

namespace pest {
namespace {

constexpr std::size_t most_named = 10;
constexpr std::size_t quoted_bytes = 60;

// An input that merely does not fit the function, as many in a fuzzer's corpus, is no failure.
bool fails_on_original(const Batch& batch, const Tests& tests, std::size_t test) {
    if (batch.valid(test))
        return false;
    const Verdict verdict = batch.oracle_answer(test).verdict;
    const bool ran =
        verdict != Verdict::invalid && (verdict != Verdict::pass || batch.oracle_steps(test) > 0);
    return ran || tests.expected(test) != nullptr;
}

std::string place_of(const std::vector<StrategySpec>& strategies, std::size_t row) {
    if (row == 0)
        return "";
    if (strategies.size() == 1 && !strategies[0].suite().empty())
        return fmt::format("{}:{}: ", strategies[0].suite().string(), row);
    return fmt::format("row {}: ", row);
}

} // namespace

void Baseline::check(const TargetRun& run, const Tests& tests) {
    for (std::size_t test = 0; run.module.whole_program() && test < tests.size() && status_ != "0"; ++test)
        if (run.batch->valid(test))
            status_ = run.batch->oracle_answer(test).value;
    for (std::size_t test = 0; test < tests.size(); ++test)
        if (fails_on_original(*run.batch, tests, test) && ++failures_ <= most_named)
            first_failures_.push_back(fmt::format(
                "{}test \"{}\" fails on the original: {}", place_of(run.target.strategies, tests.row(test)),
                abridged(test_text(tests[test], run.module.whole_program()), quoted_bytes),
                run.batch->why_invalid(test)));
}

void Baseline::report() const {
    if (status_ && status_ != "0")
        note(fmt::format(
            "the original never exits with 0 (its last status is {}), and a mutant dies only if it answers "
            "otherwise. A test program that passes or fails goes with --build-command and --test-command",
            *status_));
    for (const std::string& failure : first_failures_)
        note(failure);
    if (failures_ > first_failures_.size())
        note(fmt::format("{} on the original",
                         counted(failures_ - first_failures_.size(), "more test fails", "more tests fail")));
}

} // namespace pest
