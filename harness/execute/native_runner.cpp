#include "execute/native_runner.hpp"

#include "base/host_error.hpp"
#include "execute/answers.hpp"
#include "execute/runner.hpp"
#include "runtime/judge/arguments.hpp"

#include <algorithm>

namespace pest {
namespace {

std::shared_ptr<SharedFile> new_probe_area() { return std::make_shared<SharedFile>(__PEST_PROBE_AREA_BYTES); }

// A single file that is analysed has its data beside it.
fs::path data_folder_of(const Module& module) {
    if (!module.folder.empty() || module.oracle.files.empty())
        return module.folder;
    return fs::absolute(module.oracle.files.front().path).parent_path();
}

} // namespace

NativeRunner::NativeRunner(const NativeBatch& batch, Subject subject, RunOptions options)
    : batch_(batch), subject_(std::move(subject)), options_(options) {
    if (options.common_probe_area)
        std::call_once(batch.probes_made, [&] { batch.common_probes = new_probe_area(); });
    probes_ = options.common_probe_area ? batch.common_probes : new_probe_area();
    const Module& module = batch.module;
    exchange_file_.map(sizeof(worker::Exchange));
    worker::Settings& settings = exchange().settings;
    settings = {.whole_program = batch.signature.form == Signature::Form::program,
                .sized_input = judge::is_sized(batch.signature),
                .initialise_per_cell = options.initialise_per_cell,
                .leaks_kill = module.memory.leaks,
                .file_bytes = std::min(exchange_file_.size(), batch.file.size()),
                .heap_bytes = module.limits.heap_bytes,
                .output_bytes = module.limits.output_bytes,
                .oracle_steps = module.limits.oracle_steps,
                .seconds = module.limits.seconds,
                .tolerance = module.tolerance};
    data_folder_of(module).string().copy(settings.data_folder, sizeof settings.data_folder - 1);
}

worker::Request NativeRunner::request_for(Cells cells) const {
    const Limits& limits = batch_.module.limits;
    const std::uint64_t variant_steps = limits.variant_steps.value_or(Limits::default_variant_steps);
    return {.count = static_cast<std::uint32_t>(cells.count),
            .first_test = static_cast<std::uint32_t>(cells.first),
            .listed = !cells.listed.empty(),
            .least_steps = options_.mutant_budget ? limits.mutant_steps : variant_steps,
            .step_factor = options_.mutant_budget ? limits.mutant_factor : limits.variant_factor};
}

Verdicts NativeRunner::run(Cells cells, bool stop_at_first_kill) {
    worker::Request request = request_for(cells);
    request.stop_at_first_kill = stop_at_first_kill;
    return carry_out(request, cells.listed);
}

Answer NativeRunner::observe(const Cell& cell) {
    worker::Request request = request_for({.listed = {&cell, 1}, .count = 1});
    request.keep_outcomes = true;
    const Verdicts given = carry_out(request, {&cell, 1});
    const worker::Outcome& outcome = exchange().outcomes()[0];
    Answer answer = answer_of(outcome.result_in(exchange().file()), batch_.signature);
    answer.verdict = given.verdicts.front();
    answer.reason = given.reasons.front();
    answer.steps = outcome.steps;
    return answer;
}

Verdicts NativeRunner::carry_out(const worker::Request& request, std::span<const Cell> cells,
                                 std::span<const judge::Result> to_verify) {
    const bool always_fork = batch_.isolation == Isolation::process;
    exchange_file_.map(worker::Exchange::bytes_for(request));
    exchange().request = request;
    exchange().used = worker::Exchange::bytes_for(request);
    exchange().any_deferred = always_fork;
    std::ranges::copy(cells, exchange().cells());
    for (std::size_t cell = 0; cell < to_verify.size(); ++cell) {
        exchange_file_.map(exchange().used + to_verify[cell].size() + 1);
        exchange().outcomes()[cell] = worker::append_result(exchange(), to_verify[cell]);
    }
    std::fill_n(exchange().verdicts(), request.count, always_fork ? worker::deferred : worker::pending);
    if (!always_fork && request.count != 0)
        finish_with(in_place_, false);
    if (exchange().any_deferred && request.count != 0)
        finish_with(forking_, true);
    exchange_file_.map(exchange().used);
    return {{exchange().verdicts(), request.count}, {exchange().reasons(), request.count}};
}

// Past the steps that the module's limits or the oracle's own vouch for, the clock runs too.
bool NativeRunner::is_unhurried(std::size_t test, std::int64_t steps_left) const {
    worker::Request request = exchange().request;
    if (request.as_oracle || options_.mutant_budget || batch_.module.limits.variant_steps ||
        exchange().phase != worker::Phase::testing)
        return true;
    const std::uint64_t taken = request.budget(batch_.record(test).oracle) - steps_left;
    request.least_steps = Limits::unhurried_variant_steps;
    return taken <= request.budget(batch_.record(test).oracle);
}

void NativeRunner::finish_with(std::optional<WorkerProcess>& worker, bool forking) {
    worker::Exchange& shared = exchange();
    for (int deaths = 0; !never_starts_;) {
        shared.settings.forking = forking;
        if (!worker)
            worker.emplace(subject_, WorkerProcess::Files{batch_.file, exchange_file_, *probes_});
        const WorkerProcess::Result result =
            worker->work(batch_.module.limits.seconds, std::bind_front(&NativeRunner::is_unhurried, this));
        if (result == WorkerProcess::Result::done)
            return;
        spent_cpu_seconds_ += worker->cpu_seconds();
        const std::string complaint = shared.failure[0] != '\0' ? shared.failure : worker->errors();
        worker.reset();
        // A forking worker runs none of the subject's code, so its end says nothing about the subject.
        deaths += result == WorkerProcess::Result::died && forking ? 1 : 0;
        if (shared.failure[0] != '\0' || shared.phase == worker::Phase::starting || deaths > 2)
            throw HostError(fmt::format("cannot run the subjects of {}: {}", batch_.module.name,
                                        complaint.empty() ? "a worker ended unasked" : complaint));
        settle_interrupted_cell(result, forking);
    }
    const worker::Request& request = shared.request;
    for (std::uint32_t index = 0; index < request.count; ++index) {
        settle(index, Reason::initialiser);
        if (!batch_.record(request.listed ? shared.cells()[index].test : request.first_test + index)
                 .oracle.valid)
            shared.verdicts()[index] = Verdict::invalid;
    }
}

void NativeRunner::settle_interrupted_cell(WorkerProcess::Result result, bool forking) {
    worker::Exchange& shared = exchange();
    const std::span verdicts(shared.verdicts(), shared.request.count);
    const bool initialising = shared.phase == worker::Phase::initialising;
    const bool once_for_all = initialising && !options_.initialise_per_cell && !shared.settings.whole_program;
    const std::size_t index = shared.live.cell.index;
    if (result == WorkerProcess::Result::died) {
        // Whether the subject or something else killed it, a process of the cell's own will tell.
        if (forking)
            return;
        if (!once_for_all && index < verdicts.size() && verdicts[index] == worker::pending)
            verdicts[index] = worker::deferred;
        else
            std::ranges::replace(verdicts, worker::pending, worker::deferred);
        shared.any_deferred = true;
        return;
    }
    count_clock_verdict();
    never_starts_ = once_for_all;
    if (!once_for_all && index >= verdicts.size())
        throw std::logic_error("a worker was stopped at a cell that it was not given");
    if (!once_for_all)
        settle(index, initialising ? Reason::initialiser : Reason::clock);
}

void NativeRunner::settle(std::size_t index, Reason reason) {
    exchange().verdicts()[index] = verdict_of(reason);
    exchange().reasons()[index] = reason;
    if (exchange().request.keep_outcomes)
        exchange().outcomes()[index] = {.bits = judge::failure(reason).__pest_bits, .ending = __pest_failed};
}

std::span<unsigned char> NativeRunner::probe_area(std::size_t bytes) {
    return {reinterpret_cast<unsigned char*>(probes_->map(bytes)), bytes};
}

double NativeRunner::cpu_seconds() const {
    return spent_cpu_seconds_ + (in_place_ ? in_place_->cpu_seconds() : 0) +
           (forking_ ? forking_->cpu_seconds() : 0) + exchange().forked_cpu_seconds;
}

} // namespace pest
