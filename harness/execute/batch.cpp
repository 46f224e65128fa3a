#include "base/text.hpp"
#include "execute/answers.hpp"
#include "execute/engine.hpp"
#include "execute/get_input.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <numeric>
#include <utility>

namespace pest {
namespace {

// Fewer tests than this are not worth starting another worker for.
constexpr std::size_t least_share = 2048;

// One load of a batch, shared among jobs by consecutive tests.
class Loading {
  public:
    Loading(Batch::State& batch, const Tests& tests) : batch_(batch), file_(*batch.file), tests_(tests) {}

    void load_share(Runner::State& oracle, std::size_t first, std::size_t end) {
        Invalid invalid;
        stage(first, end, invalid);
        consult(oracle, first, end, invalid);
        const std::lock_guard lock(mutex_);
        for (auto& [test, why] : invalid)
            batch_.invalid.emplace(test, std::move(why));
    }

  private:
    using Invalid = std::vector<std::pair<std::size_t, std::string>>;

    template <std::size_t capacity>
    std::size_t append(std::string_view bytes, char (&area)[capacity], std::size_t& used) {
        std::unique_lock lock(mutex_);
        const std::size_t at = std::exchange(used, used + bytes.size());
        lock.unlock();
        if (at + bytes.size() >= capacity - worker::page_bytes)
            fail("{}: one batch of tests or of their answers takes more than 4 GiB", batch_.module.name);
        std::memcpy(area + at, bytes.data(), bytes.size());
        return at;
    }

    void stage(std::size_t first, std::size_t end, Invalid& invalid) {
        std::string staged;
        for (std::size_t test = first; test < end; ++test) {
            if (tests_[test].size() > max_test_bytes)
                fail("a test has {} bytes, and the limit is 16 MiB", tests_[test].size());
            const std::size_t at = staged.size();
            std::string problem = stage_input(tests_[test], batch_.signature, staged);
            file_.tests[test] = {.oracle = {.valid = problem.empty()},
                                 .input_at = static_cast<std::uint32_t>(at),
                                 .input_size = static_cast<std::uint32_t>(staged.size() - at)};
            if (batch_.signature.verify_replies != 0)
                append_sized(tests_[test], staged);
            if (!problem.empty())
                invalid.emplace_back(test, std::move(problem));
        }
        const std::size_t base = append(staged, file_.inputs, inputs_size_);
        for (std::size_t test = first; base != 0 && test < end; ++test)
            file_.tests[test].input_at += base;
    }

    void consult(Runner::State& oracle, std::size_t first, std::size_t end, Invalid& invalid) {
        const std::span verdicts = oracle.carry_out({.count = static_cast<std::uint32_t>(end - first),
                                                     .first_test = static_cast<std::uint32_t>(first),
                                                     .as_oracle = true,
                                                     .keep_outcomes = true,
                                                     .least_steps = batch_.module.limits.oracle_steps});
        const worker::ExchangeFile& exchange = *oracle.exchange;
        const std::size_t base =
            append({exchange.replies, exchange.replies_size}, file_.replies, replies_size_);
        for (std::size_t test = first; test < end; ++test) {
            const Verdict verdict = verdicts[test - first];
            if (verdict == Verdict::invalid)
                continue;
            worker::Outcome& outcome = file_.tests[test].oracle;
            outcome = exchange.outcomes[test - first];
            outcome.bytes_at += base;
            const std::string* const expected = tests_.expected(test);
            outcome.valid = verdict == Verdict::pass &&
                            (expected == nullptr ||
                             is_expected(*expected, outcome, file_.replies, batch_.signature, batch_.module));
            if (!outcome.valid)
                invalid.emplace_back(test, why_not_valid(verdict, outcome, expected));
        }
    }

    std::string why_not_valid(Verdict verdict, const worker::Outcome& outcome,
                              const std::string* expected) const {
        const Answer answer = answer_of(outcome, file_.replies, batch_.signature);
        if (outcome.ending == __pest_refused)
            return answer.detail;
        if (verdict == Verdict::wrong)
            return "verify rejects the oracle's own answer";
        if (verdict != Verdict::pass)
            return fmt::format("the oracle fails on it ({}: {})", name_of(verdict), answer.detail);
        const bool printed = outcome.ending == __pest_nothing || outcome.ending == __pest_exited;
        return fmt::format("it expects \"{}\" but the oracle answers \"{}\"",
                           printable(expected->substr(0, 80)),
                           printable(trim(printed ? answer.output : answer.value).substr(0, 80)));
    }

    Batch::State& batch_;
    worker::BatchFile& file_;
    const Tests& tests_;
    std::mutex mutex_;
    std::size_t inputs_size_ = 0;
    std::size_t replies_size_ = 0;
};

Verdict verdict_of_oracle(const worker::Outcome& outcome, bool whole_program) {
    if (outcome.ending == __pest_refused)
        return Verdict::invalid;
    return worker::answered(outcome.ending, whole_program) ? Verdict::pass
                                                           : worker::failure_of(outcome.ending);
}

} // namespace

Batch::Batch(const Module& module, Isolation isolation)
    : Batch(module, signature_of(module), build_subject(module, module.oracle), isolation) {}

Batch::Batch(const Module& module, Signature signature, Subject oracle, Isolation isolation)
    : state_(new State{module, std::move(signature), std::move(oracle), isolation}) {
    if (module.limits.output_bytes > worker::gibibyte / 2 || module.limits.heap_bytes > 8 * worker::gibibyte)
        fail("{}: the limits can be at most 512 MiB of output and 8 GiB of heap", module.name);
}

Batch::~Batch() = default;

void Batch::load(const Tests& tests, unsigned jobs) {
    if (tests.size() > max_tests)
        throw std::logic_error("a batch of too many tests");
    state_->size = tests.size();
    state_->invalid.clear();
    const std::size_t shares = std::clamp<std::size_t>(tests.size() / least_share, 1, std::max(jobs, 1U));
    while (state_->oracles.size() < shares)
        state_->oracles.push_back(std::make_unique<Runner::State>(*state_, state_->oracle, RunOptions()));
    Loading loading(*state_, tests);
    parallel_for(shares, shares, [&](std::size_t share, unsigned) {
        loading.load_share(*state_->oracles[share], tests.size() * share / shares,
                           tests.size() * (share + 1) / shares);
    });
}

std::size_t Batch::size() const { return state_->size; }
std::size_t Batch::invalid_count() const { return state_->invalid.size(); }
bool Batch::valid(std::size_t test) const { return state_->file->tests[test].oracle.valid; }
std::string Batch::why_invalid(std::size_t test) const { return valid(test) ? "" : state_->invalid.at(test); }
std::uint64_t Batch::oracle_steps(std::size_t test) const { return state_->file->tests[test].oracle.steps; }
const Module& Batch::module() const { return state_->module; }
const Signature& Batch::signature() const { return state_->signature; }

Answer Batch::oracle_answer(std::size_t test) const {
    const worker::Outcome& outcome = state_->file->tests[test].oracle;
    Answer answer = answer_of(outcome, state_->file->replies, signature());
    answer.verdict = verdict_of_oracle(outcome, signature().form == Signature::Form::program);
    if (answer.verdict == Verdict::invalid)
        answer.detail = why_invalid(test);
    return answer;
}

std::uint64_t Batch::valid_oracle_steps() const {
    std::uint64_t steps = 0;
    for (std::size_t test = 0; test < size(); ++test)
        steps += valid(test) ? oracle_steps(test) : 0;
    return steps;
}

double Batch::oracle_cpu_seconds() const {
    return std::accumulate(state_->oracles.begin(), state_->oracles.end(), 0.0,
                           [](double sum, const auto& oracle) { return sum + oracle->cpu_seconds(); });
}

} // namespace pest
