#include "execute/reach.hpp"

#include "compile/divergence.hpp"
#include "execute/engine.hpp"

#include <algorithm>

namespace pest {
namespace {

// Marks set by the initialisers are part of the state that each cell starts from.
SourceFile reach_probe(std::size_t width) {
    return {"reach.c", fmt::format(R"(#include <pest/probe.h>
        unsigned char __pest_reached[{0}];
        static unsigned char* record(void) {{ return __PEST_PROBE_AREA + __pest_cell.index * {0}ul; }}
        void __pest_probe_begin(void) {{ __builtin_memset(record(), 1, {0}); }}
        void __pest_probe_end(void) {{ __builtin_memcpy(record(), __pest_reached, {0}); }})",
                                   width)};
}

} // namespace

Reach::Reach(const Batch& batch, const std::vector<Subject>& variants)
    : batch_(batch), marks_(variants.size()) {
    // One mark serves every block that matters to the same variants.
    std::map<BlockNumber, std::vector<std::size_t>> variants_of_block;
    for (std::size_t variant = 0; variant < variants.size(); ++variant) {
        if (const auto blocks = divergence(batch.state().oracle, variants[variant])) {
            marks_[variant].emplace();
            for (const BlockNumber& block : *blocks)
                variants_of_block[block].push_back(variant);
        }
    }
    std::map<std::vector<std::size_t>, std::size_t> mark_of;
    BuildOptions options;
    options.marks.resize(batch.state().oracle.objects.size());
    for (const auto& [block, concerned] : variants_of_block) {
        const auto [entry, added] = mark_of.emplace(concerned, mark_of.size());
        options.marks[block.file].emplace_back(block.block, entry->second);
        for (std::size_t at = 0; added && at < concerned.size(); ++at)
            marks_[concerned[at]]->push_back(entry->second);
    }
    width_ = mark_of.size();
    if (width_ * Batch::max_tests > __PEST_PROBE_AREA_BYTES) {
        std::ranges::fill(marks_, std::nullopt);
        width_ = 0;
    }
    if (width_ == 0)
        return;
    options.probes = {reach_probe(width_)};
    marked_ = build_subject(batch.module(), batch.module().oracle, options);
    reached_.resize(width_);
}

void Reach::trace(unsigned jobs) {
    if (width_ == 0)
        return;
    const std::size_t shares = std::clamp<std::size_t>(batch_.size() / 2048, 1, jobs);
    while (runners_.size() < shares)
        runners_.push_back(std::make_unique<Runner>(batch_, marked_));
    for (std::vector<char>& tests : reached_)
        tests.resize(batch_.size());
    parallel_for(shares, jobs, [&](std::size_t share, unsigned) {
        const std::size_t first = batch_.size() * share / shares;
        Runner& runner = *runners_[share];
        const auto verdicts = runner.run(first, batch_.size() * (share + 1) / shares - first);
        const unsigned char* const records = runner.probe_area().data();
        // An oracle that does not repeat itself on a test says nothing about a variant there.
        for (std::size_t cell = 0; cell < verdicts.size(); ++cell)
            for (std::size_t mark = 0; mark < width_; ++mark)
                reached_[mark][first + cell] = static_cast<char>(records[cell * width_ + mark] |
                                                                 (verdicts[cell] != Verdict::pass ? 1 : 0));
    });
}

std::size_t Reach::judge(std::size_t variant, Runner& runner, std::size_t first,
                         std::span<Verdict> verdicts) const {
    const auto& marks = marks_[variant];
    if (!marks) {
        std::ranges::copy(runner.run(first, verdicts.size()), verdicts.begin());
        return verdicts.size();
    }
    std::vector<char> needed(verdicts.size(), marks->empty() && batch_.invalid_count() != 0 ? 1 : 0);
    for (const std::size_t mark : *marks)
        for (std::size_t cell = 0; cell < needed.size(); ++cell)
            needed[cell] = static_cast<char>(needed[cell] | reached_[mark][first + cell]);
    std::vector<Cell> cells(needed.size() + 1);
    std::size_t count = 0;
    for (std::size_t cell = 0; cell < needed.size(); ++cell) {
        cells[count].test = static_cast<std::uint32_t>(first + cell);
        count += needed[cell];
    }
    std::ranges::fill(verdicts, Verdict::pass);
    const auto given = runner.run({cells.data(), count});
    for (std::size_t cell = 0; cell < count; ++cell)
        verdicts[cells[cell].test - first] = given[cell];
    return count;
}

double Reach::cpu_seconds() const {
    double sum = 0;
    for (const auto& runner : runners_)
        sum += runner->cpu_seconds();
    return sum;
}

} // namespace pest
