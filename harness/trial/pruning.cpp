#include "trial/pruning.hpp"

#include <algorithm>
#include <numeric>

// Seconds here are estimates from steps and sizes, never from a clock or the cache, so that the choice
// repeats.
namespace pest {
namespace {

constexpr double cells_to_trace_a_test = 3;
constexpr double usual_share_spared = 0.75;

double seconds_a_cell(const Batch& batch) {
    constexpr double seconds_an_empty_cell = 20e-9;
    constexpr double seconds_a_step = 2e-9;
    const double mean_steps =
        static_cast<double>(batch.valid_oracle_steps()) / static_cast<double>(batch.size());
    return seconds_an_empty_cell + seconds_a_step * mean_steps;
}

} // namespace

Pruning::Pruning(const Workbench& bench, const Batch& batch, std::vector<std::size_t> variants)
    : bench_(bench), batch_(batch), variants_(std::move(variants)) {
    if (variants_.empty()) {
        variants_.resize(bench.module().variants.size());
        std::iota(variants_.begin(), variants_.end(), 0);
    }
    std::ranges::sort(variants_);
}

double Pruning::seconds_to_build() const {
    double bytes = 0;
    for (const fs::path& object : bench_.subject(variants_.front()).objects)
        bytes += static_cast<double>(fs::file_size(object));
    constexpr double seconds_to_start_and_link = 0.15;
    constexpr double seconds_a_byte_and_variant = 0.4e-6;
    constexpr double oracle_in_variants = 10; // compiling it costs as much as merging so many in
    return seconds_to_start_and_link +
           seconds_a_byte_and_variant * bytes * (static_cast<double>(variants_.size()) + oracle_in_variants);
}

void Pruning::prepare(std::size_t live, std::size_t tests_to_come, unsigned jobs) {
    traced_ = false;
    const double cells_saved = usual_share_spared * static_cast<double>(live) - cells_to_trace_a_test;
    if (given_up_ || cells_saved <= 0 || batch_.size() == 0 || bench_.isolation() == Isolation::process)
        return;
    if (!pruner_) {
        const double saved_a_test = cells_saved * seconds_a_cell(batch_);
        seconds_lost_ += saved_a_test * static_cast<double>(batch_.size());
        // The cache keeps what is built, so half of that cost is put down to later commands.
        if (seconds_lost_ + saved_a_test * static_cast<double>(tests_to_come) < seconds_to_build() / 2)
            return;
        std::vector<Subject> subjects;
        subjects.reserve(variants_.size());
        for (const std::size_t variant : variants_)
            subjects.push_back(bench_.subject(variant));
        pruner_.emplace(batch_, subjects);
    }
    const std::size_t spared = pruner_->trace(jobs);
    traced_ = true;
    constexpr std::size_t telling_batch = 1024;
    const std::size_t cells_that_tracing_costs = (2 + live / 8) * batch_.size();
    given_up_ = batch_.size() >= telling_batch && spared < cells_that_tracing_costs;
}

void Pruning::judge(std::size_t variant, Runner& runner, std::size_t first, std::span<Verdict> verdicts,
                    std::span<Reason> reasons) const {
    if (traced_) {
        pruner_->judge(std::ranges::lower_bound(variants_, variant) - variants_.begin(), runner, first,
                       verdicts, reasons);
        return;
    }
    std::ranges::copy(runner.run(first, verdicts.size()), verdicts.begin());
    std::ranges::copy(runner.reasons(), reasons.begin());
}

} // namespace pest
