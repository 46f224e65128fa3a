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
               earlier.answer.reason == failure.answer.reason;
    };
    if (kills(failure.answer.verdict) &&
        std::none_of(findings.failures.begin(), findings.failures.end(), same))
        findings.failures.push_back(std::move(failure));
}

std::unique_ptr<Workbench> call_sequence_workbench(const std::string& strategy, const Workbench& bench) {
    const Signature& signature = bench.signature();
    if (const std::string why = why_no_call_sequence(bench.module(), signature); !why.empty())
        throw Unsuitable(fmt::format("strategy {} on {}: {}", strategy, bench.module().name, why));
    Module module = bench.module();
    module.oracle = with_call_sequence(std::move(module.oracle), signature);
    return std::make_unique<Workbench>(
        std::move(module), bench.isolation(),
        Workbench::StandIns{
            [&](std::size_t variant) { return with_call_sequence(bench.program(variant), signature); },
            [&] { return call_sequence_model(bench.model()); }});
}

void apply_transform_parameter(StrategySpec& strategy) {
    TransformPlan plan = parse_transform_plan(strategy.parameters.at("transform"));
    const std::string& width = strategy.parameters.at("width");
    plan.width = parse_number<double>(width).value_or(0);
    if (!(plan.width > 0 && plan.width <= widest_neighbourhood))
        fail("strategy {}: width takes a number above 0 and at most {}, not \"{}\"", strategy.name,
             widest_neighbourhood, width);
    if (plan.names.erase("state") > 0)
        strategy.own_workbench = std::bind_front(call_sequence_workbench, strategy.name);
    if (!plan.names.empty())
        strategy.feedback_copy = [plan](const Module& module, const Program& program) {
            return transform_program(module, program, plan).program;
        };
}

} // namespace

void register_transform_parameter() { register_parameter("transform", apply_transform_parameter); }

void add_sequence_driver(const Workbench& bench, Transformed& transformed) {
    const std::string why = why_no_call_sequence(bench.module(), bench.signature());
    if (why.empty()) {
        transformed.program = with_call_sequence(std::move(transformed.program), bench.signature());
        return;
    }
    std::erase_if(transformed.notes, [](const TransformNote& one) { return one.transformation == "state"; });
    transformed.notes.insert(transformed.notes.begin(),
                             {transformed.program.files[0].path, 1, 1, "state", false, why});
}

SearchFindings search_transformed(const Workbench& bench, const TransformPlan& plan, std::size_t budget,
                                  std::uint64_t seed) {
    StrategySpec search =
        parse_strategy(bench.module(), fmt::format("search:transform={},width={}", plan.text(), plan.width));
    search.size = budget;
    const std::unique_ptr<Workbench> own_bench = take_own_workbench(search, bench);
    const Workbench& searched = own_bench ? *own_bench : bench;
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
