#include "execute/answers.hpp"
#include "execute/engine.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

namespace pest {
namespace {

std::atomic<std::size_t> verdicts_by_clock;

void require_cells(bool good) {
    if (!good)
        throw std::logic_error("a run of too many cells, or of a test that is not in the batch");
}

} // namespace

Runner::State::State(const Batch::State& batch, Subject subject, RunOptions options)
    : batch(batch), subject(std::move(subject)), options(options) {
    const Module& module = batch.module;
    const Signature::Form form = batch.signature.form;
    exchange->settings = {.sanitized = this->subject.sanitized,
                          .whole_program = form == Signature::Form::program,
                          .sized_input = form == Signature::Form::bytes || form == Signature::Form::string,
                          .initialise_per_cell = options.initialise_per_cell,
                          .heap_bytes = module.limits.heap_bytes,
                          .output_bytes = module.limits.output_bytes,
                          .oracle_steps = module.limits.oracle_steps,
                          .seconds = module.limits.seconds,
                          .absolute_tolerance = module.tolerance.absolute,
                          .relative_tolerance = module.tolerance.relative};
}

worker::Request Runner::State::request_for(std::size_t count) const {
    require_cells(count <= max_cells);
    const Limits& limits = batch.module.limits;
    return {.count = static_cast<std::uint32_t>(count),
            .stop_at_first_kill = options.stop_at_first_kill,
            .least_steps = options.mutant_budget ? limits.mutant_steps : limits.variant_steps,
            .step_factor = options.mutant_budget ? limits.mutant_factor : limits.variant_factor};
}

std::span<const Verdict> Runner::State::carry_out(const worker::Request& request) {
    const bool always_fork = subject.sanitized || batch.isolation == Isolation::process;
    const std::span verdicts(exchange->verdicts, request.count);
    std::ranges::fill(verdicts, always_fork ? worker::deferred : worker::pending);
    exchange->request = request;
    exchange->replies_size = 0;
    exchange->any_deferred = always_fork;
    exchange->any_blocked = false;
    timed_out.clear();
    if (!always_fork && request.count != 0)
        finish_with(in_place_, false);
    if (exchange->any_deferred && request.count != 0)
        finish_with(forking_, true);
    for (std::size_t index = 0; exchange->any_blocked && index < verdicts.size(); ++index) {
        if (verdicts[index] == worker::blocked) {
            verdicts[index] = Verdict::hang;
            timed_out.push_back(index);
            ++verdicts_by_clock;
        }
    }
    reports = forking_ ? forking_->take_errors() : "";
    return verdicts;
}

void Runner::State::finish_with(std::optional<WorkerProcess>& worker, bool forking) {
    for (int deaths = 0; !never_starts_;) {
        exchange->settings.forking = forking;
        if (!worker)
            worker.emplace(subject, batch.file, exchange);
        const WorkerProcess::Result result = worker->work(batch.module.limits.seconds);
        if (result == WorkerProcess::Result::done)
            return;
        spent_cpu_seconds_ += worker->cpu_seconds();
        const std::string errors = worker->take_errors();
        worker.reset();
        // A forking worker runs none of the subject's code, so its end says nothing about the subject.
        deaths += result == WorkerProcess::Result::died && forking ? 1 : 0;
        if (exchange->failure[0] != '\0' || exchange->phase == worker::Phase::starting || deaths > 2)
            throw std::runtime_error(fmt::format(
                "the worker {} of {} failed: {}{}", subject.executable.string(), batch.module.name,
                exchange->failure[0] != '\0' ? exchange->failure : "it ended unasked", errors));
        settle_interrupted_cell(result, forking);
    }
    const worker::Request& request = exchange->request;
    for (std::uint32_t index = 0; index < request.count; ++index) {
        const std::size_t test = request.listed ? exchange->cells[index].test : request.first_test + index;
        exchange->verdicts[index] = batch.file->tests[test].oracle.valid ? Verdict::crash : Verdict::invalid;
        if (request.keep_outcomes)
            exchange->outcomes[index] = {.ending = __pest_crashed};
    }
}

void Runner::State::settle_interrupted_cell(WorkerProcess::Result result, bool forking) {
    const worker::Request& request = exchange->request;
    const std::span verdicts(exchange->verdicts, request.count);
    const bool initialising = exchange->phase == worker::Phase::initialising;
    const bool once_for_all =
        initialising && !options.initialise_per_cell && !exchange->settings.whole_program;
    const std::size_t index = exchange->live.cell.index;
    if (result == WorkerProcess::Result::died) {
        // Whether the subject or something else killed it, a process of the cell's own will tell.
        if (forking)
            return;
        if (!once_for_all && index < verdicts.size() && verdicts[index] == worker::pending)
            verdicts[index] = worker::deferred;
        else
            std::ranges::replace(verdicts, worker::pending, worker::deferred);
        exchange->any_deferred = true;
        return;
    }
    ++verdicts_by_clock;
    never_starts_ = once_for_all;
    if (once_for_all)
        return;
    require_cells(index < verdicts.size());
    verdicts[index] = initialising ? Verdict::crash : Verdict::hang;
    if (request.keep_outcomes)
        exchange->outcomes[index] = {
            .bits = initialising ? 0 : worker::by_clock,
            .ending = static_cast<std::uint8_t>(initialising ? __pest_crashed : __pest_hung)};
    timed_out.push_back(index);
}

double Runner::State::cpu_seconds() const {
    return spent_cpu_seconds_ + (in_place_ ? in_place_->cpu_seconds() : 0) +
           (forking_ ? forking_->cpu_seconds() : 0) + exchange->forked_cpu_seconds;
}

Runner::Runner(const Batch& batch, Subject subject, RunOptions options)
    : state_(std::make_unique<State>(batch.state(), std::move(subject), options)) {}

Runner::~Runner() = default;

std::span<const Verdict> Runner::run() { return run(0, state_->batch.size); }

std::span<const Verdict> Runner::run(std::size_t first, std::size_t count) {
    require_cells(first + count <= state_->batch.size);
    worker::Request request = state_->request_for(count);
    request.first_test = static_cast<std::uint32_t>(first);
    return state_->carry_out(request);
}

std::span<const Verdict> Runner::run(std::span<const Cell> cells) {
    worker::Request request = state_->request_for(cells.size());
    require_cells(
        std::ranges::all_of(cells, [&](const Cell& cell) { return cell.test < state_->batch.size; }));
    request.listed = true;
    std::ranges::copy(cells, state_->exchange->cells);
    return state_->carry_out(request);
}

Answer Runner::observe(const Cell& cell) {
    require_cells(cell.test < state_->batch.size);
    worker::ExchangeFile& exchange = *state_->exchange;
    worker::Request request = state_->request_for(1);
    request.listed = request.keep_outcomes = true;
    exchange.cells[0] = cell;
    const bool valid = state_->batch.file->tests[cell.test].oracle.valid;
    if (!valid && state_->subject.sanitized) {
        request.as_oracle = true;
        request.step_factor = 0;
    }
    const Verdict verdict = state_->carry_out(request).front();
    if (!valid && verdict != Verdict::crash)
        return {.verdict = Verdict::invalid, .detail = state_->batch.invalid.at(cell.test)};
    Answer answer = answer_of(exchange.outcomes[0], exchange.replies, state_->batch.signature);
    answer.verdict = verdict;
    if (verdict == Verdict::crash && !state_->reports.empty())
        answer.detail = state_->reports;
    return answer;
}

void Runner::stop_at_first_kill(bool stop) { state_->options.stop_at_first_kill = stop; }
std::span<unsigned char> Runner::probe_area() { return state_->exchange->probe_area; }
const std::vector<std::size_t>& Runner::timed_out() const { return state_->timed_out; }
std::size_t Runner::forked_cells() const { return state_->exchange->forked_cells; }
double Runner::cpu_seconds() const { return state_->cpu_seconds(); }

std::size_t clock_verdicts() { return verdicts_by_clock; }

} // namespace pest
