#include "base/text.hpp"
#include "cli/target.hpp"
#include "cli/views/output.hpp"
#include "generate/test_stream.hpp"

#include <algorithm>
#include <mutex>

namespace pest {
namespace {

// Says once how long the work will take, as soon as it has shown itself to be long.
class TimeEstimate {
  public:
    void update(std::size_t done, std::size_t total) {
        constexpr double least_sample = 0.5;
        constexpr double long_run = 10;
        const std::lock_guard lock(mutex_);
        const double spent = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
        const double left = spent * static_cast<double>(total - done) / static_cast<double>(done);
        if (said_ || spent < least_sample || left < long_run)
            return;
        said_ = true;
        note(fmt::format("{} will take up to about {}", counted(total, "test"),
                         left < 120 ? counted(static_cast<std::size_t>(left), "second")
                                    : counted(static_cast<std::size_t>(left / 60), "minute")));
    }

  private:
    std::mutex mutex_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    bool said_ = false;
};

std::uint64_t mean_oracle_steps(const Batch& batch) {
    std::uint64_t steps = 0;
    for (std::size_t test = 0; test < batch.size(); ++test)
        steps += batch.valid(test) ? batch.oracle_steps(test) : 0;
    return steps / batch.size() + 1;
}

} // namespace

TargetRun::TargetRun(const Arguments& arguments, MetamutantOptions options)
    : target(read_target(arguments)), bench(target.module),
      strategies(choose_strategies(bench.module(), target.tests)), jobs(arguments.jobs()),
      seed(arguments.seed()) {
    const Module& module = bench.module();
    options.jobs = jobs;
    options.only = target.analysed;
    parallel_for(2, jobs, [&](std::size_t part, unsigned) {
        // A module's optimised oracle serves other commands too. Here it runs only once for each test.
        if (part == 0)
            batch.emplace(
                module, signature_of(module),
                build_subject(module, module.oracle, module.folder.empty() ? light_build() : BuildOptions()));
        else
            metamutant = build_metamutant(module, module.oracle, options);
    });
}

void TargetRun::for_each_batch(const std::string& label,
                               const std::function<void(const Tests&, const Progress&)>& use) {
    std::size_t planned = 0; // a suite's length is known only once it is read
    for (const StrategySpec& strategy : strategies)
        planned +=
            strategy.size == Setup::unlimited || target.tests.exhaustive ? 0 : strategy.sets * strategy.size;
    ProgressLine line(label);
    std::optional<TimeEstimate> estimate;
    std::size_t before = 0;
    std::string first_problem;
    const auto load_and_use = [&](const Tests& tests) {
        batch->load(tests, jobs);
        if (before == 0) {
            optimise_for(bench.module(), metamutant,
                         mean_oracle_steps(*batch) * std::max(planned, tests.size()));
            estimate.emplace();
            if (!batch->valid(0))
                first_problem = fmt::format("\"{}\": {}", excerpt(tests[0], 60), batch->why_invalid(0));
        }
        valid_ += tests.size() - batch->invalid_count();
        if (batch->invalid_count() == tests.size() && tests.size() == planned)
            return;
        use(tests, [&](std::size_t done, std::size_t size) {
            line.update(before + done, std::max(planned, before + size));
            estimate->update(before + done, std::max(planned, before + size));
        });
        before += tests.size();
    };
    pest::for_each_batch(bench, strategies, seed, load_and_use, jobs);
    if (valid_ == 0 && first_problem.empty())
        fail("there is no test to run; name some with --suite, --strategy or --domain");
    if (valid_ == 0)
        fail("no test is valid, so there is nothing to measure; the first is {}", first_problem);
}

std::string TargetRun::file_name(std::size_t source) const {
    return target.names.at(metamutant.sources[source].path);
}

std::string TargetRun::place(const SourceSpan& span) const {
    const std::string file = metamutant.sources[span.file].path.filename();
    return fmt::format("{}{}:{}", metamutant.sources.size() > 1 ? file + ":" : "", span.line, span.column);
}

void TargetRun::report_skipped(Format format) const {
    std::map<std::string, std::vector<std::string>> places; // by reason
    std::size_t skipped = 0;
    for (const Location& location : metamutant.locations)
        if (!location.skipped.empty()) {
            places[location.skipped].push_back(place(location.span));
            ++skipped;
        }
    if (skipped == 0)
        return;
    const std::string heading =
        fmt::format("{} of {} not instrumented", skipped, counted(metamutant.locations.size(), "location"));
    Table table{{{.name = "skipped because", .wraps = true}, {.name = "at", .wraps = true}}};
    for (const auto& [reason, list] : places) {
        table.add({reason, join(list, " ")});
        if (format != Format::table)
            note(fmt::format("skipped {}: {}", join(list, " "), reason));
    }
    if (format == Format::table)
        print("\n" + paint(heading, Style::bold) + "\n" + render(table, format, output_screen()));
    else
        note(heading);
}

void TargetRun::report_unstable(std::uint64_t unstable) const {
    constexpr const char* cause =
        "the answer changes when the code is instrumented, as it does if the code reads "
        "outside its objects or depends on addresses or the clock";
    if (unstable == valid_)
        fail("no test can be used: {}", cause);
    if (unstable > 0)
        note(fmt::format("{} left out: {}", counted(unstable, "test"), cause));
}

} // namespace pest
