#include "trial/variant_runs.hpp"

#include "trial/trial.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pest {

constexpr std::size_t slices_per_job = 4;

VariantRuns::VariantRuns(const Workbench& bench, const Batch& batch, unsigned jobs)
    : bench_(bench), batch_(batch), jobs_(jobs), pruning_(bench, batch),
      seconds_(bench.module().variants.size()), idle_(seconds_.size()) {}

// A variant that hangs can cost more than all the rest, so the costly ones go first, in the most slices.
std::vector<VariantRuns::Slice> VariantRuns::slices() const {
    std::vector<std::size_t> order(seconds_.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](auto a, auto b) { return seconds_[a] > seconds_[b]; });
    const double total = std::accumulate(seconds_.begin(), seconds_.end(), 0.0);

    std::vector<Slice> slices;
    for (const std::size_t variant : order) {
        const double share =
            total > 0 ? seconds_[variant] / total : std::max(1.0 / order.size(), 0.5 / jobs_);
        const auto wanted =
            static_cast<std::size_t>(jobs_ == 1 ? 1 : std::ceil(share * slices_per_job * jobs_));
        const std::size_t count = std::clamp<std::size_t>(wanted, 1, batch_.size());
        for (std::size_t slice = 0; slice < count; ++slice) {
            const std::size_t first = batch_.size() * slice / count;
            slices.push_back({variant, first, batch_.size() * (slice + 1) / count - first});
        }
    }
    return slices;
}

void VariantRuns::run_slice(const Slice& slice) {
    std::unique_ptr<Runner> runner;
    std::vector<std::unique_ptr<Runner>>& idle = idle_[slice.variant];
    if (const std::lock_guard lock(mutex_); !idle.empty()) {
        runner = std::move(idle.back());
        idle.pop_back();
        --idle_count_;
    }
    if (!runner)
        runner = std::make_unique<Runner>(batch_, bench_.subject(slice.variant));

    const double before = runner->cpu_seconds();
    const std::size_t at = slice.variant * batch_.size() + slice.first;
    pruning_.judge(slice.variant, *runner, slice.first, {&verdicts_[at], slice.count},
                   {&reasons_[at], slice.count});
    const double seconds = runner->cpu_seconds() - before;

    // Each kept worker holds a process and descriptors; starting one again costs a millisecond.
    const std::lock_guard lock(mutex_);
    seconds_[slice.variant] += seconds;
    if (idle_count_ < TrialContext::most_kept + slices_per_job * jobs_) {
        idle.push_back(std::move(runner));
        ++idle_count_;
    }
}

void VariantRuns::run(const std::function<void()>& meanwhile, std::size_t tests_to_come) {
    pruning_.prepare(seconds_.size(), tests_to_come, jobs_);
    verdicts_.resize(seconds_.size() * batch_.size());
    reasons_.resize(verdicts_.size());
    const std::vector<Slice> work = slices();
    std::fill(seconds_.begin(), seconds_.end(), 0);
    parallel_for(work.size() + 1, jobs_, [&](std::size_t item, unsigned) {
        if (item == 0)
            meanwhile();
        else
            run_slice(work[item - 1]);
    });
}

std::span<const Verdict> VariantRuns::verdicts(std::size_t variant) const {
    return std::span(verdicts_).subspan(variant * batch_.size(), batch_.size());
}

std::span<const Reason> VariantRuns::reasons(std::size_t variant) const {
    return std::span(reasons_).subspan(variant * batch_.size(), batch_.size());
}

} // namespace pest
