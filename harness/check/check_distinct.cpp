// No two variants are the same fault: tests split them into ever smaller groups, until each stands alone.
#include "base/hash.hpp"
#include "check/check_rules.hpp"
#include "check/witness.hpp"
#include "corpus/c_tokens.hpp"
#include "execute/runner.hpp"

#include <algorithm>

namespace pest {
namespace {

constexpr std::size_t most_random_tests = 200'000;
constexpr std::size_t convincing_kills = 2000; // a group that fails alike this often is one fault

// The witnesses with one byte removed, doubled, or changed to a neighbour: where faults that are rare part.
Tests near_witnesses(const Module& module, const std::vector<std::size_t>& variants) {
    Tests tests;
    for (const std::size_t variant : variants) {
        const std::string& witness = *module.variants[variant].witness;
        for (std::size_t at = 0; at < witness.size() && witness.size() <= 1000 && tests.size() < 20'000; ++at)
            for (const std::string& bytes :
                 {std::string(), std::string(2, witness[at]), std::string(1, witness[at] + 1),
                  std::string(1, witness[at] - 1)})
                tests.add(std::string(witness).replace(at, 1, bytes));
    }
    return tests;
}

class VariantGroups {
  public:
    VariantGroups(const Workbench& bench, std::vector<std::size_t> variants, unsigned jobs)
        : bench_(bench), batch_(bench.module()), jobs_(jobs), open_(std::move(variants)),
          records_(bench.module().variants.size()) {
        drop_settled();
    }

    // The variants that more tests might still tell from another.
    const std::vector<std::size_t>& open() const { return open_; }

    void split_by(const Tests& tests) {
        if (open_.empty() || tests.empty())
            return;
        batch_.load(tests, jobs_);
        parallel_for(open_.size(), jobs_, [&](std::size_t at, unsigned) { record(open_[at]); });
        drop_settled();
    }

    // An earlier variant that has behaved just as this one.
    std::optional<std::size_t> duplicate_of(std::size_t variant) const {
        for (std::size_t other = 0; other < variant && records_[variant].tests > 0; ++other)
            if (records_[other].behaviour.number() == records_[variant].behaviour.number())
                return other;
        return std::nullopt;
    }

    std::size_t tests_run(std::size_t variant) const { return records_[variant].tests; }

  private:
    struct Record {
        Hash behaviour;
        std::size_t tests = 0;
        std::size_t kills = 0;
        bool slow = false; // it waits for the clock
    };

    void record(std::size_t variant) {
        Record& record = records_[variant];
        Runner runner(batch_, bench_.subject(variant), {.stop_at_first_kill = true});
        for (std::size_t next = 0; next < batch_.size() && !record.slow && record.kills < convincing_kills;) {
            const std::size_t count = std::min<std::size_t>(batch_.size() - next, 4096);
            const std::span<const Verdict> verdicts = runner.run(next, count);
            const std::size_t passed =
                std::find_if(verdicts.begin(), verdicts.end(), kills) - verdicts.begin();
            next += passed;
            record.tests += passed;
            if (passed == count)
                continue;
            const Verdict verdict = verdicts[passed];
            record.slow = !runner.timed_out().empty();
            record.behaviour.add(++record.tests).add(words_of(runner.reasons()[passed]));
            if (verdict == Verdict::wrong) {
                const Answer answer = runner.observe({static_cast<std::uint32_t>(next)});
                record.behaviour.add(answer.value).add(answer.output).add(answer.effects);
            }
            ++record.kills;
            ++next;
        }
    }

    void drop_settled() {
        std::map<std::uint64_t, std::size_t> alike;
        for (const std::size_t variant : open_)
            ++alike[records_[variant].behaviour.number()];
        std::erase_if(open_, [&](std::size_t variant) {
            const Record& record = records_[variant];
            return alike[record.behaviour.number()] == 1 || record.slow || record.kills >= convincing_kills;
        });
    }

    const Workbench& bench_;
    Batch batch_;
    unsigned jobs_;
    std::vector<std::size_t> open_;
    std::vector<Record> records_;
};

} // namespace

std::uint64_t token_hash(const Program& program) {
    Hash hash;
    for (const std::vector<SourceFile>& files : {program.files, included_headers(program)})
        for (const SourceFile& file : files)
            for (const std::string_view token : c_tokens(file.text))
                hash.add(token == program.function ? "" : token);
    return hash.number();
}

std::vector<std::optional<Finding>> check_distinct(const Workbench& bench, const std::vector<bool>& killed,
                                                   const CheckOptions& options) {
    const Module& module = bench.module();
    std::vector<std::optional<Finding>> findings(module.variants.size());
    std::map<std::uint64_t, std::string> first_with_tokens;
    std::vector<std::size_t> compared;
    for (std::size_t index = 0; index < module.variants.size(); ++index) {
        const Variant& variant = module.variants[index];
        const auto [first, is_new] =
            first_with_tokens.emplace(token_hash(variant_program(module, variant)), variant.name);
        if (!is_new)
            findings[index] = {variant.name, "distinct",
                               fmt::format("equals {}, but for comments and layout", first->second)};
        else if (killed[index])
            compared.push_back(index);
    }

    VariantGroups groups(bench, compared, options.jobs);
    groups.split_by(known_tests(bench));
    for (std::size_t done = 0, step = 500; !groups.open().empty() && done < most_random_tests;
         done += step, step = std::min<std::size_t>(4 * step, 20'000)) {
        groups.split_by(random_tests(bench, options.seed, done, step));
        if (done == 0)
            groups.split_by(near_witnesses(module, groups.open()));
    }
    for (const std::size_t index : compared)
        if (const std::optional<std::size_t> duplicate = groups.duplicate_of(index))
            findings[index] = {
                module.variants[index].name, "distinct",
                fmt::format(
                    "equals {} on all {} tests tried; if they differ, put a test that shows it in suites/",
                    module.variants[*duplicate].name, groups.tests_run(index))};
    return findings;
}

} // namespace pest
