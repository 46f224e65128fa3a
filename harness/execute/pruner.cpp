#include "execute/pruner.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace pest {
namespace {

constexpr std::size_t tests_a_word = 64;

} // namespace

Pruner::Pruner(const Batch& batch, const std::vector<Subject>& variants)
    : batch_(batch), oracle_(build_pruning_oracle(batch.module(), batch.oracle(), variants)),
      needed_(variants.size()), spared_(variants.size()) {}

std::size_t Pruner::trace(unsigned jobs) {
    if (oracle_.subject.executable.empty())
        return 0;
    const std::size_t variants = needed_.size();
    const std::size_t words = (batch_.size() + tests_a_word - 1) / tests_a_word;
    for (std::vector<std::uint64_t>& bits : needed_)
        bits.resize(words);
    // Few enough that their records stay in the processor's cache.
    const std::size_t words_a_run = std::clamp<std::size_t>(8192 / variants, 1, 64);
    const std::size_t runs = (words + words_a_run - 1) / words_a_run;
    while (runners_.size() < std::min<std::size_t>(runs, jobs))
        runners_.push_back(std::make_unique<Runner>(batch_, oracle_.subject));
    parallel_for(runs, std::min<std::size_t>(runs, jobs), [&](std::size_t run, unsigned job) {
        const std::size_t first = run * words_a_run * tests_a_word;
        Runner& runner = *runners_[job];
        const auto verdicts = runner.run(first, std::min(words_a_run * tests_a_word, batch_.size() - first));
        unsigned char* const records = runner.probe_area(verdicts.size() * variants).data();
        // An oracle that does not repeat itself on a test says nothing about a variant there.
        for (std::size_t cell = 0; cell < verdicts.size(); ++cell)
            if (verdicts[cell] != Verdict::pass)
                std::fill_n(records + cell * variants, variants, 1);
        for (std::size_t start = 0; start < verdicts.size(); start += tests_a_word) {
            const std::size_t end = std::min(start + tests_a_word, verdicts.size());
            for (std::size_t variant = 0; variant < variants; ++variant) {
                std::uint64_t bits = 0;
                for (std::size_t cell = end; cell-- > start;)
                    bits = 2 * bits + (records[cell * variants + variant] != 0 ? 1 : 0);
                needed_[variant][(first + start) / tests_a_word] = bits;
            }
        }
    });
    for (std::size_t variant = 0; variant < variants; ++variant) {
        std::size_t spared = batch_.size();
        for (const std::uint64_t bits : needed_[variant])
            spared -= std::popcount(bits);
        spared_[variant] = oracle_.followed[variant] ? spared : 0;
    }
    return std::reduce(spared_.begin(), spared_.end());
}

std::vector<Cell> Pruner::needed_cells(std::size_t variant, std::size_t first, std::size_t count) const {
    std::vector<Cell> cells;
    for (std::size_t word = first / tests_a_word; word * tests_a_word < first + count; ++word) {
        std::uint64_t bits = oracle_.followed[variant] ? needed_[variant][word] : UINT64_MAX;
        for (; bits != 0; bits &= bits - 1)
            if (const std::size_t test = word * tests_a_word + std::countr_zero(bits); test - first < count)
                cells.push_back({.test = static_cast<std::uint32_t>(test)});
    }
    return cells;
}

std::size_t Pruner::judge(std::size_t variant, Runner& runner, std::size_t first, std::span<Verdict> verdicts,
                          std::span<Reason> reasons) const {
    // Listing nearly every test would cost more than it saves.
    if (spared_[variant] < batch_.size() / 32 + 1) {
        std::ranges::copy(runner.run(first, verdicts.size()), verdicts.begin());
        std::ranges::copy(runner.reasons().first(reasons.size()), reasons.begin());
        return verdicts.size();
    }
    const std::vector<Cell> cells = needed_cells(variant, first, verdicts.size());
    std::ranges::fill(verdicts, Verdict::pass);
    const auto given = runner.run(cells);
    for (std::size_t cell = 0; cell < cells.size(); ++cell)
        verdicts[cells[cell].test - first] = given[cell];
    for (std::size_t cell = 0; cell < cells.size() && !reasons.empty(); ++cell)
        reasons[cells[cell].test - first] = runner.reasons()[cell];
    return cells.size();
}

double Pruner::cpu_seconds() const {
    double sum = 0;
    for (const auto& runner : runners_)
        sum += runner->cpu_seconds();
    return sum;
}

} // namespace pest
