#include "execute/runner.hpp"

#include <algorithm>
#include <atomic>

namespace pest {
namespace {

std::atomic<std::size_t> verdicts_by_clock;

void require_cells(bool good) {
    if (!good)
        throw std::logic_error("a run of too many cells, or of a test that is not in the batch");
}

} // namespace

Runner::Runner(const Batch& batch, Subject subject, RunOptions options)
    : batch_(batch), subject_(batch.backend().start(std::move(subject), options)),
      stop_at_first_kill_(options.stop_at_first_kill) {}

std::span<const Verdict> Runner::run() { return run(0, batch_.size()); }

std::span<const Verdict> Runner::run(std::size_t first, std::size_t count) {
    require_cells(first + count <= batch_.size());
    last_ = subject_->run({.first = first, .count = count}, stop_at_first_kill_);
    return last_.verdicts;
}

std::span<const Verdict> Runner::run(std::span<const Cell> cells) {
    require_cells(cells.size() <= max_cells &&
                  std::ranges::all_of(cells, [&](const Cell& cell) { return cell.test < batch_.size(); }));
    last_ = subject_->run({.listed = cells, .count = cells.size()}, stop_at_first_kill_);
    return last_.verdicts;
}

Answer Runner::observe(const Cell& cell) {
    require_cells(cell.test < batch_.size());
    last_ = {};
    if (!batch_.valid(cell.test))
        return {.verdict = Verdict::invalid, .detail = batch_.why_invalid(cell.test)};
    return subject_->observe(cell);
}

std::vector<std::size_t> Runner::timed_out() const {
    std::vector<std::size_t> cells;
    for (std::size_t cell = 0; cell < last_.verdicts.size(); ++cell)
        if (last_.verdicts[cell] == Verdict::hang && decided_by_pest(last_.reasons[cell]))
            cells.push_back(cell);
    return cells;
}

std::size_t clock_verdicts() { return verdicts_by_clock; }
void count_clock_verdict() { ++verdicts_by_clock; }

} // namespace pest
