#include "trial/fault_tracer.hpp"

#include "instrument/pruning/protocol.hpp"

#include <algorithm>

namespace pest {

PruningOracle tracing_oracle(const Workbench& bench, const std::vector<std::size_t>& variants) {
    const Module& module = bench.module();
    std::vector<Subject> subjects(variants.empty() ? module.variants.size() : variants.size());
    for (std::size_t at = 0; at < subjects.size(); ++at)
        subjects[at] = bench.subject(variants.empty() ? at : variants[at]);
    return build_tracing_oracle(module, build_subject(module, module.oracle), subjects);
}

void FaultTracer::trace_tests(Runner& runner, std::size_t first, std::size_t count) {
    const std::size_t variants = oracle_.followed.size();
    const std::span<const Verdict> verdicts = runner.run(first, count);
    const unsigned char* const records = runner.probe_area(2 * variants * count).data();
    for (std::size_t variant = 0; variant < variants; ++variant) {
        if (!oracle_.followed[variant])
            continue;
        Contact* const contacts = &contacts_[variant * batch_.size() + first];
        for (std::size_t cell = 0; cell < count; ++cell) {
            // An oracle that does not repeat itself on a test says nothing about a variant there.
            if (verdicts[cell] != Verdict::pass)
                continue;
            const unsigned char* const cause = records + 2 * variants * cell + variant;
            contacts[cell] = cause[variants] == 0         ? Contact::none
                             : *cause == 0                ? Contact::reached
                             : *cause == pruning::differs ? Contact::infected
                                                          : Contact::maybe_infected;
        }
    }
}

void FaultTracer::trace(unsigned jobs) {
    const std::size_t variants = oracle_.followed.size();
    const std::size_t tests = batch_.size();
    contacts_.assign(variants * tests, Contact::maybe_infected);
    if (!oracle_.subject.executable.empty()) {
        // Few enough that their records stay in the processor's cache.
        const std::size_t tests_a_run = std::clamp<std::size_t>((1U << 17U) / variants, 1, 2048);
        const std::size_t runs = (tests + tests_a_run - 1) / tests_a_run;
        while (runners_.size() < std::min<std::size_t>(runs, jobs))
            runners_.push_back(std::make_unique<Runner>(batch_, oracle_.subject));
        parallel_for(runs, std::min<std::size_t>(runs, jobs), [&](std::size_t run, unsigned job) {
            trace_tests(*runners_[job], run * tests_a_run, std::min(tests_a_run, tests - run * tests_a_run));
        });
    }
    for (std::size_t test = 0; batch_.invalid_count() > 0 && test < tests; ++test)
        for (std::size_t variant = 0; !batch_.valid(test) && variant < variants; ++variant)
            contacts_[variant * tests + test] = Contact::none;
}

FaultCounts FaultTracer::counts(std::size_t variant, std::span<const Verdict> verdicts) const {
    FaultCounts counts;
    for (std::size_t test = 0; test < verdicts.size(); ++test)
        counts.count(contact(variant, test, verdicts[test]));
    return counts;
}

} // namespace pest
