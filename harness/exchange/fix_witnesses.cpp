#include "exchange/fix_witnesses.hpp"

#include "base/text.hpp"
#include "check/witness.hpp"
#include "exchange/convert.hpp"
#include "exchange/project_seeds.hpp"
#include "generate/dictionary_file.hpp"
#include "generate/test_stream.hpp"
#include "suites/suite.hpp"
#include "trial/shrink.hpp"

#include <algorithm>
#include <pest/program_test.hpp>

namespace pest {
namespace {

constexpr const char* seeds_file = "suites/seeds.jsonl";
constexpr const char* words_file = "dictionary.txt";

bool takes_text(const Signature& signature) { return signature.form != Signature::Form::fields; }

Tests seed_tests(const Workbench& bench, const ProjectSeeds& seeds, const std::vector<fs::path>& suites) {
    Tests tests;
    for (const fs::path& suite : suites) {
        const Tests own = read_suite_for(bench.module(), suite);
        for (std::size_t test = 0; test < own.size(); ++test)
            tests.add(own[test]);
    }
    for (const std::string& input : seeds.inputs) {
        if (bench.module().whole_program()) { // which may read either
            tests.add(pack({.input = input}));
            tests.add(pack({.arguments = {"input"}, .files = {{"input", input}}}));
        } else if (takes_text(bench.signature()) ||
                   split_words(input, " \t\r\n,").size() == bench.signature().parameters.size()) {
            tests.add(input);
        }
    }
    return tests;
}

// Runs tests on the variants that have no witness yet.
class FixSearch {
  public:
    FixSearch(const Workbench& bench, std::vector<ReversedFix>& fixes, unsigned jobs)
        : bench_(bench), batch_(bench.module()), jobs_(jobs) {
        for (const Variant& variant : bench.module().variants)
            fixes_.push_back(&*std::ranges::find(fixes, variant.name, &ReversedFix::name));
    }

    bool finished() const {
        return std::ranges::all_of(fixes_, [](const ReversedFix* fix) { return fix->witness.has_value(); });
    }

    void run(const Tests& tests, bool are_seeds) {
        batch_.load(tests, jobs_);
        parallel_for(fixes_.size(), jobs_, [&](std::size_t variant, unsigned) {
            ReversedFix& fix = *fixes_[variant];
            if (fix.witness)
                return;
            Runner runner(batch_, bench_.subject(variant), {.stop_at_first_kill = true});
            const std::span<const Verdict> verdicts = runner.run();
            for (std::size_t test = 0; test < tests.size() && !fix.witness; ++test) {
                if (has_reason(verdicts[test]))
                    fix.decided.count(runner.reasons()[test]);
                if (kills(verdicts[test])) {
                    fix.killed_by_seed = are_seeds;
                    take_witness(variant, std::string(tests[test]), runner.reasons()[test]);
                }
            }
        });
    }

    std::vector<std::string> take_caveats() { return batch_.take_caveats(); }

  private:
    void take_witness(std::size_t variant, const std::string& test, Reason reason) {
        ReversedFix& fix = *fixes_[variant];
        fix.witness = test;
        fix.reason = reason;
        if (verdict_of(reason) == Verdict::hang || verdict_of(reason) == Verdict::limit)
            return; // each step of shrinking would use up a whole budget
        Batch batch(bench_.module());
        Runner runner(batch, bench_.subject(variant), {.stop_at_first_kill = true});
        Tests shrunk;
        shrunk.add(shrink_bytes(test, killing(batch, runner)));
        batch.load(shrunk);
        if (kills(runner.run()[0])) {
            fix.witness = shrunk[0];
            fix.reason = runner.reasons()[0];
        }
    }

    const Workbench& bench_;
    Batch batch_;
    unsigned jobs_;
    std::vector<ReversedFix*> fixes_; // by variant
};

} // namespace

void store_seeds(const GitRepository& repository, const fs::path& module_folder,
                 const GitImportOptions& options, GitImport& import) {
    Module module = load_module(module_folder);
    module.memory.leaks = true;
    const Workbench bench(module);
    const ProjectSeeds seeds = project_seeds(repository);
    import.warnings.insert(import.warnings.end(), seeds.warnings.begin(), seeds.warnings.end());
    if (!seeds.words.empty() && takes_text(bench.signature()))
        write_file(module_folder / words_file, format_dictionary(seeds.words));

    Tests tests = seed_tests(bench, seeds, options.suites);
    const std::size_t given = tests.size();
    const Tests random = random_tests(bench, options.seed, 0, 100); // in case there is no seed to show a leak
    for (std::size_t test = 0; test < random.size(); ++test)
        tests.add(random[test]);
    Batch batch(module);
    batch.load(tests, options.jobs);
    Tests kept;
    bool leaks = false;
    std::string first_failure;
    for (std::size_t test = 0; test < tests.size(); ++test) {
        const bool leaked = !batch.valid(test) && batch.oracle_answer(test).reason == Reason::leak;
        leaks = leaks || leaked;
        if (test < given && (batch.valid(test) || leaked))
            kept.add(tests[test]);
        else if (test < given && first_failure.empty())
            first_failure =
                fmt::format("\"{}\": {}", abridged(printable(tests[test]), 60), batch.why_invalid(test));
    }
    if (!first_failure.empty())
        import.warnings.push_back(fmt::format("left out {}, such as {}",
                                              counted(given - kept.size(), "invalid seed"), first_failure));
    if (leaks)
        import.warnings.emplace_back(
            "the oracle leaks memory, so a variant's leaks do not count; mend the driver "
            "to recover such faults");
    else
        write_file(module_folder / "module.toml",
                   read_file(module_folder / "module.toml") + "\n[memory]\nleaks = true\n");
    import.seeds = kept.size();
    if (!kept.empty())
        write_suite(module_folder / seeds_file, kept, module.whole_program());
}

// The hunt is guided by the oracle, which has the branches that the fixes added, so one serves every variant.
void find_fix_witnesses(const fs::path& module_folder, const GitImportOptions& options, GitImport& import) {
    Module module = load_module(module_folder);
    module.name.clear(); // the tests must not depend on what the folder is called
    const Workbench bench(module);
    FixSearch search(bench, import.fixes, options.jobs);
    StrategySpec hunt = parse_strategy(module, "hunt");
    hunt.size = options.search_size;
    if (fs::exists(module_folder / words_file))
        hunt.parameters["dictionary"] = module_folder / words_file;
    if (import.seeds > 0) {
        hunt.parameters["corpus"] = module_folder / seeds_file;
        search.run(read_suite_for(module, module_folder / seeds_file), true);
    }
    const Progress progress = options.progress ? options.progress("searching") : Progress();
    TestChunk chunk;
    std::size_t done = 0;
    for (TestStream stream(bench, hunt, options.seed);
         hunt.size > 0 && !search.finished() && stream.next(chunk);) {
        search.run(chunk.tests, false);
        done += chunk.tests.size();
        if (progress)
            progress(done, hunt.size);
    }
    std::ranges::move(search.take_caveats(), std::back_inserter(import.warnings));
}

} // namespace pest
