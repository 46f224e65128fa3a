#include "check/check.hpp"

#include "base/text.hpp"
#include "check/check_rules.hpp"
#include "check/witness.hpp"
#include "corpus/authoring.hpp"
#include "corpus/program_files.hpp"
#include "corpus/taxonomy.hpp"
#include "execute/runner.hpp"

#include <algorithm>

namespace pest {
namespace {

using Findings = std::vector<Finding>;

Findings check_classes(const Module& module) {
    std::map<std::string, Taxonomy> taxonomies;
    for (const std::string& name : built_in_taxonomies())
        taxonomies.emplace(name, load_taxonomy(name));
    const int lines = static_cast<int>(split_lines(module.oracle.files[0].text).size());
    Findings findings;
    for (const Variant& variant : module.variants) {
        for (const auto& [name, taxonomy] : taxonomies)
            if (const std::string code = class_of(taxonomy, module, variant);
                !code.empty() && taxonomy.find(code) == nullptr)
                findings.push_back(
                    {variant.name, "class",
                     fmt::format("has the unknown class \"{}\"; pest list --classes --taxonomy {} "
                                 "lists the known ones",
                                 code, name)});
        if (variant.at > lines)
            findings.push_back(
                {variant.name, "class",
                 fmt::format("is at line {}, but the oracle has {}", *variant.at, counted(lines, "line"))});
    }
    return findings;
}

// Test i is the witness of variant i.
Tests witnesses_of(const Module& module) {
    Tests tests;
    for (const Variant& variant : module.variants)
        tests.add(variant.witness.value_or(module.variants[0].witness.value_or("")));
    return tests;
}

// Why the variant's witness does not show its fault; empty if it does.
std::string witness_problem(const Workbench& bench, const Batch& witnesses, std::size_t index) {
    const std::optional<std::string>& witness = bench.module().variants[index].witness;
    if (!witness)
        return "has no witness in variants.toml";
    const std::string test = quoted_test(bench.module(), *witness);
    if (!witnesses.valid(index))
        return fmt::format("its witness {} is invalid: {}", test, witnesses.why_invalid(index));
    Runner runner(witnesses, bench.subject(index));
    return kills(runner.run(index, 1).front()) ? "" : fmt::format("its witness {} does not kill it", test);
}

// With a witness to use instead, if a short search finds one.
Finding unwitnessed(const Workbench& bench, std::size_t index, const std::string& problem,
                    std::uint64_t seed) {
    const Module& module = bench.module();
    const Variant& variant = module.variants[index];
    if (token_hash(variant_program(module, variant)) == token_hash(module.oracle))
        return {variant.name, "distinct", "equals the oracle, but for comments and layout"};
    const WitnessSearch search{.seed = seed, .random_tests = 20'000};
    if (const std::optional<std::string> witness = find_witness(bench, bench.subject(index), search))
        return {
            variant.name, "witness",
            fmt::format("{}; this one kills it: [{}] {}", problem, variant.name, witness_entry(*witness))};
    return {variant.name, "witness",
            fmt::format("{}, and it equals the oracle on the module's own tests and {} random ones", problem,
                        search.random_tests)};
}

} // namespace

std::string quoted_test(const Module& module, std::string_view test) {
    return '"' + abridged(test_text(test, module.whole_program()), 200) + '"';
}

std::vector<Finding> check_witnesses(const Module& module, const CheckOptions& options) {
    const Workbench bench(module);
    bench.build(options.jobs, options.progress);
    Batch witnesses(module);
    witnesses.load(witnesses_of(module));
    Findings findings = check_classes(module);
    for (std::size_t index = 0; index < module.variants.size(); ++index)
        if (const std::string problem = witness_problem(bench, witnesses, index); !problem.empty())
            findings.push_back(unwitnessed(bench, index, problem, options.seed));
    return findings;
}

std::vector<Finding> check_module(const Module& module, const CheckOptions& options) {
    const Workbench bench(module);
    const std::size_t count = module.variants.size();
    for (const NamedStrategy& named : module.strategies)
        parse_strategy(module, named.name);
    Findings findings = check_oracle(bench, options);
    for (Finding& finding : check_classes(module))
        findings.push_back(std::move(finding));
    if (count == 0) {
        findings.push_back({"variants", "witness", "there is none yet; pest add makes one", false});
        return findings;
    }

    bench.build(options.jobs, options.progress);
    Batch witnesses(module);
    witnesses.load(witnesses_of(module));
    std::vector<std::string> problems(count);
    std::vector<std::optional<Finding>> own(count);
    parallel_for(count, options.jobs, [&](std::size_t index, unsigned) {
        problems[index] = witness_problem(bench, witnesses, index);
        if (!problems[index].empty())
            own[index] = unwitnessed(bench, index, problems[index], options.seed);
    });

    std::vector<bool> killed(count);
    std::transform(problems.begin(), problems.end(), killed.begin(),
                   [](const std::string& problem) { return problem.empty(); });
    const std::vector<std::optional<Finding>> equal = check_distinct(bench, killed, options);
    for (std::size_t index = 0; index < count; ++index)
        for (const std::optional<Finding>& finding : {own[index], equal[index]})
            if (finding)
                findings.push_back(*finding);
    return findings;
}

} // namespace pest
