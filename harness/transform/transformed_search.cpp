#include "transform/transformed_search.hpp"

#include "base/text.hpp"
#include "generate/test_stream.hpp"
#include "transform/call_sequence.hpp"

#include <algorithm>

namespace pest {
namespace {

void note_finding(SearchFindings& findings, const Batch& batch, const Tests& tests, std::size_t test) {
    const auto finding = [&] {
        return FoundTest{findings.tests, std::string(tests[test]), batch.oracle_answer(test)};
    };
    if (batch.valid(test)) {
        if (!findings.worst || batch.oracle_steps(test) > findings.worst->answer.steps)
            findings.worst = finding();
        if (!findings.best || batch.oracle_steps(test) < findings.best->answer.steps)
            findings.best = finding();
        return;
    }
    FoundTest failure = finding();
    const auto same = [&](const FoundTest& earlier) {
        return earlier.answer.verdict == failure.answer.verdict &&
               earlier.answer.detail == failure.answer.detail;
    };
    if (kills(failure.answer.verdict) &&
        std::none_of(findings.failures.begin(), findings.failures.end(), same))
        findings.failures.push_back(std::move(failure));
}

} // namespace

TransformPlan transform_plan_of(const StrategySpec& strategy) {
    const auto names = strategy.parameters.find("transform");
    if (strategy.code != nullptr || names == strategy.parameters.end())
        return {};
    TransformPlan plan = parse_transform_plan(names->second);
    const std::string& width = strategy.parameters.at("width");
    plan.width = parse_number<double>(width).value_or(0);
    if (!(plan.width > 0 && plan.width <= widest_neighbourhood))
        fail("strategy {}: width takes a number above 0 and at most {}, not \"{}\"", strategy.name,
             widest_neighbourhood, width);
    return plan;
}

std::optional<Program> feedback_program(const Module& module, const Program& program,
                                        const StrategySpec& strategy) {
    TransformPlan plan = transform_plan_of(strategy);
    plan.names.erase("state");
    if (plan.names.empty())
        return std::nullopt;
    return transform_program(module, program, plan).program;
}

const Workbench& bench_for(const Workbench& bench, const StrategySpec& strategy) {
    const bool sequences = transform_plan_of(strategy).has("state") && !bench.runs_call_sequences();
    const std::string why = sequences ? why_no_call_sequence(bench.module(), bench.signature()) : "";
    if (!why.empty())
        throw Unsuitable(fmt::format("strategy {} on {}: {}", strategy.name, bench.module().name, why));
    return sequences ? bench.of_call_sequences() : bench;
}

SearchFindings search_transformed(const Workbench& bench, const TransformPlan& plan, std::size_t budget,
                                  std::uint64_t seed) {
    StrategySpec search =
        parse_strategy(bench.module(), fmt::format("search:transform={},width={}", plan.text(), plan.width));
    search.size = budget;
    const Workbench& searched = bench_for(bench, search);
    Batch batch(searched.module(), searched.isolation());
    SearchFindings findings;
    for_each_batch(searched, {search}, seed, [&](const Tests& tests) {
        batch.load(tests);
        for (std::size_t test = 0; test < tests.size(); ++test) {
            ++findings.tests;
            note_finding(findings, batch, tests, test);
        }
    });
    return findings;
}

} // namespace pest
