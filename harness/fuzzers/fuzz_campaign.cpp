#include "fuzzers/fuzz_campaign.hpp"

#include "base/process.hpp"
#include "generate/strategy_setup.hpp"
#include "runtime/fuzz_judge/campaign.hpp"

#include <ctime>
#include <poll.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/socket.h>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace pest {
namespace {

// The CPU time of a campaign's processes, each from when it was first seen, so that loading the target is
// left out as starting a worker is.
class CampaignClock {
  public:
    void watch(int process) {
        clockid_t clock{};
        if (!processes_.contains(process) && clock_getcpuclockid(process, &clock) == 0)
            processes_[process] = {clock, read(clock).value_or(0)};
    }

    double seconds() {
        for (auto& [process, watched] : processes_)
            if (const std::optional<double> now = read(watched.first))
                total_ += *now - std::exchange(watched.second, *now);
        return total_;
    }

  private:
    static std::optional<double> read(clockid_t clock) {
        timespec time{};
        if (clock_gettime(clock, &time) != 0)
            return std::nullopt;
        return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
    }

    std::map<int, std::pair<clockid_t, double>> processes_;
    double total_ = 0;
};

// PEST's ends of the board and the socket, and the target's.
struct CampaignLink {
    Descriptor file = memory_file();
    Descriptor ours, theirs;
    judge::Board* board = nullptr;

    CampaignLink() {
        std::array<int, 2> ends{-1, -1};
        const bool made = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 &&
                          ftruncate(file.get(), sizeof *board) == 0;
        ours = Descriptor(ends[0]);
        theirs = Descriptor(ends[1]);
        void* memory = made ? mmap(nullptr, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0)
                            : MAP_FAILED;
        if (memory == MAP_FAILED)
            throw std::system_error(errno, std::generic_category(), "a link to a fuzzer");
        board = static_cast<judge::Board*>(memory);
    }
    CampaignLink(const CampaignLink&) = delete;
    ~CampaignLink() { munmap(board, sizeof *board); }

    std::optional<judge::Event> receive(int milliseconds) const {
        pollfd wait{ours.get(), POLLIN, 0};
        judge::Event event{};
        if (poll(&wait, 1, milliseconds) == 1 && read(ours.get(), &event, 1) == 1)
            return event;
        return std::nullopt;
    }

    void resume() const { send(ours.get(), "", 1, MSG_NOSIGNAL); }
};

// The list gives libFuzzer an order that does not depend on the file system.
void write_seeds(const StrategySetup& setup, const fs::path& folder) {
    Random random(setup.seed);
    std::string list = "seeds/blank";
    write_file(folder / list, " "); // AFL++ ignores empty seeds, and stops if it has no other
    for (std::int64_t seed = setup.integer("seeds", 1, 100'000); seed > 0; --seed) {
        const std::string name = fmt::format("seeds/{}", seed);
        write_file(folder / name, random_test(setup.model(), random));
        list += "," + name;
    }
    write_file(folder / "seed_list", list);
}

std::vector<std::string> fuzzer_command(FuzzTool tool, const FuzzTarget& target, const StrategySetup& setup) {
    const std::uint64_t seed = setup.seed % INT32_MAX + 1; // 0 would ask for a random one
    if (tool == FuzzTool::libfuzzer)
        return {target.program,
                fmt::format("-seed={}", seed),
                fmt::format("-use_value_profile={}", setup.integer("value_profile", 0, 1)),
                fmt::format("-max_len={}", setup.integer("max_length", 1, sizeof judge::Board::test)),
                "-verbosity=0",
                "-reload=0",
                "-rss_limit_mb=0",
                "-timeout=0",
                "-print_funcs=0",
                "-seed_inputs=@seed_list"};
    // The judge stops calls that take too long, and it waits for PEST, so AFL++'s own limit must never act.
    return {afl_program("afl-fuzz"),
            "-i",
            "seeds",
            "-o",
            "out",
            "-s",
            std::to_string(seed),
            "-t",
            "3600000",
            "-G",
            std::to_string(setup.integer("max_length", 1, sizeof judge::Board::test)),
            "-c",
            "0",
            "--",
            target.program};
}

Launch fuzzer_launch(FuzzTool tool, const StrategySetup& setup, std::size_t variant, const fs::path& folder) {
    const Module& module = setup.bench.module();
    const FuzzTarget target = build_fuzz_target(module, setup.bench.signature(),
                                                variant_program(module, module.variants[variant]), tool);
    write_seeds(setup, folder);
    return {.words = fuzzer_command(tool, target, setup),
            .environment = {"PEST_FUZZ_ORACLE=" + target.oracle.string(),
                            "PEST_FUZZ_VARIANT=" + target.variant.string(), "AFL_NO_UI=1", "AFL_QUIET=1",
                            "AFL_NO_AFFINITY=1", "AFL_SKIP_CPUFREQ=1", "AFL_FAST_CAL=1", "AFL_DISABLE_TRIM=1",
                            "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1", "AFL_MAP_SIZE=65536"},
            .clean_environment = true,
            .folder = folder,
            // Addresses are among the values that a fuzzer learns from, so fixing them makes a run repeat.
            .before_exec = [] { return personality(ADDR_NO_RANDOMIZE), 0; }};
}

// A report stands only if PEST's own engine gives a kill too.
void replay_report(TrialContext& context, const Trial& trial, std::string_view test,
                   VariantOutcome& outcome) {
    Tests tests;
    tests.add(test);
    context.batch().load(tests);
    const Verdict verdict = context.runner(outcome.variant).run().front();
    if (kills(verdict))
        record_failure(trial, verdict, test, outcome);
}

} // namespace

VariantOutcome run_fuzzer(FuzzTool tool, TrialContext& context, const Trial& trial, std::size_t variant) {
    StrategySetup setup(context.bench(), trial.strategy, trial.model);
    setup.seed = set_seed(trial.seed, context.bench().module(), trial.strategy, trial.set);
    if (context.bench().module().whole_program())
        setup.refuse("a fuzzer needs a function to call, and this module is a whole program; use coverage");
    if (trial.oracle_feedback)
        setup.refuse("a fuzzer takes its feedback from the variant only");

    const TemporaryFolder folder;
    const CampaignLink link;
    link.board->budget = trial.budget.tests;
    const Descriptor log = memory_file();
    Launch launch = fuzzer_launch(tool, setup, variant, folder.path());
    launch.descriptors = {-1, log.get(), log.get(), link.file.get(), link.theirs.get()};
    Child fuzzer(launch);

    VariantOutcome outcome{.variant = variant};
    CampaignClock clock;
    const std::optional<double>& limit = trial.budget.cpu_seconds;
    for (std::size_t replayed = 0;;) {
        const std::optional<judge::Event> event = link.receive(limit ? 1 : 50);
        outcome.cpu_seconds = clock.seconds();
        outcome.tests = link.board->executions;
        outcome.invalid = link.board->invalid;
        if (limit && outcome.cpu_seconds > *limit) {
            outcome.cpu_seconds = *limit;
            return outcome;
        }
        if (event == judge::Event::budget_spent)
            return outcome;
        if (event == judge::Event::new_process) {
            clock.watch(link.board->process);
            clock.watch(fuzzer.id());
        } else if (event == judge::Event::report) {
            if (std::exchange(replayed, outcome.tests) != outcome.tests) // a slow test is reported twice
                replay_report(context, trial, {link.board->test.data(), link.board->size}, outcome);
            if (outcome.first_kill && trial.stop_at_kill)
                return outcome;
        } else if (const std::optional<int> status = fuzzer.wait(0)) {
            const std::string said = contents_of(log);
            fail("strategy {}: the fuzzer stopped with status {} on variant {}:\n{}", trial.strategy.name,
                 *status, context.bench().module().variants[variant].name,
                 said.substr(said.size() - std::min<std::size_t>(said.size(), 2000)));
        }
        if (event)
            link.resume();
    }
}

} // namespace pest
