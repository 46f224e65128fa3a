#include "trial/pruning.hpp"

#include <algorithm>
#include <numeric>

// Seconds here are estimates from steps and sizes, never from a clock or the cache, so that the choice
// repeats.
namespace pest {
namespace {

constexpr double cells_to_mark_a_test = 3;
constexpr double usual_share_spared = 0.75;

double seconds_a_cell(const Batch& batch) {
    double steps = 0;
    for (std::size_t test = 0; test < batch.size(); ++test)
        steps += batch.valid(test) ? static_cast<double>(batch.oracle_steps(test)) : 0;
    return 20e-9 + 2e-9 * steps / static_cast<double>(batch.size());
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
    return 0.15 + 0.4e-6 * bytes * static_cast<double>(variants_.size() + 10);
}

void Pruning::prepare(std::size_t live, std::size_t tests_to_come, unsigned jobs) {
    traced_ = false;
    const double cells_saved = usual_share_spared * static_cast<double>(live) - cells_to_mark_a_test;
    if (given_up_ || cells_saved <= 0 || batch_.size() == 0 || bench_.isolation() == Isolation::process)
        return;
    if (!reach_) {
        const double saved_a_test = cells_saved * seconds_a_cell(batch_);
        seconds_lost_ += saved_a_test * static_cast<double>(batch_.size());
        // The cache keeps what is built, so half of that cost is put down to later commands.
        if (seconds_lost_ + saved_a_test * static_cast<double>(tests_to_come) < seconds_to_build() / 2)
            return;
        std::vector<Subject> subjects;
        subjects.reserve(variants_.size());
        for (const std::size_t variant : variants_)
            subjects.push_back(bench_.subject(variant));
        reach_.emplace(batch_, subjects);
    }
    const std::size_t spared = reach_->trace(jobs);
    traced_ = true;
    constexpr std::size_t telling_batch = 1024;
    given_up_ = batch_.size() >= telling_batch && spared < (2 + live / 8) * batch_.size();
}

void Pruning::judge(std::size_t variant, Runner& runner, std::size_t first,
                    std::span<Verdict> verdicts) const {
    if (traced_)
        reach_->judge(std::ranges::lower_bound(variants_, variant) - variants_.begin(), runner, first,
                      verdicts);
    else
        std::ranges::copy(runner.run(first, verdicts.size()), verdicts.begin());
}

} // namespace pest
