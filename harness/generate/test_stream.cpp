#include "generate/test_stream.hpp"

#include "generate/tracer.hpp"

#include <algorithm>
#include <deque>

namespace pest {
namespace {

constexpr std::size_t chunk_tests = std::size_t{1} << 16U;
constexpr std::size_t chunk_bytes = std::size_t{16} << 20U;

void append_tests(Tests& tests, const Tests& more) {
    for (std::size_t test = 0; test < more.size(); ++test) {
        if (const std::string* expected = more.expected(test); expected != nullptr || more.row(test) != 0)
            tests.add(more[test], expected != nullptr ? std::optional(*expected) : std::nullopt,
                      more.row(test));
        else
            tests.add(more[test]);
    }
}

// Runs a white-box strategy against the oracle, and hands on the tests that it makes.
class OracleGuide {
  public:
    OracleGuide(const Workbench& bench, const StrategySpec& strategy)
        : batch_(bench.module(), bench.isolation()),
          tracer_(batch_, bench.module().oracle,
                  strategy.feedback_copy
                      ? std::optional(strategy.feedback_copy(bench.module(), bench.module().oracle))
                      : std::nullopt) {
        if (strategy.own_workbench)
            throw Unsuitable(
                fmt::format("strategy {}: its tests are sequences of calls, so it works only with run, "
                            "compare, replay and transform --search",
                            strategy.name));
    }

    void restart() { tracer_.restart(); }

    // Appends one batch, and returns the executions that it cost: 0 once the strategy has ended.
    std::size_t step(Strategy& strategy, Tests& tests, std::size_t budget_left) {
        own_.clear();
        strategy.next(own_, std::min(budget_left, white_box_batch));
        if (own_.empty())
            return 0;
        batch_.load(own_);
        strategy.observe(tracer_.run(own_, strategy.wanted(), budget_left - own_.size()));
        append_tests(tests, own_);
        return own_.size() + tracer_.extra_runs();
    }

  private:
    Batch batch_;
    Tracer tracer_;
    Tests own_;
};

} // namespace

bool fill_batch(Strategy& strategy, Tests& tests, std::size_t count) {
    // Steps grow gradually, since nothing tells how large a strategy's tests are until it has made some.
    constexpr std::size_t longest_step = 4096;
    for (std::size_t step = 4; count > 0 && tests.bytes() < chunk_bytes;) {
        const std::size_t size = tests.size();
        const std::size_t bytes = tests.bytes();
        strategy.next(tests, std::min(step, count));
        if (tests.size() == size)
            return false;
        count -= tests.size() - size;
        step = tests.bytes() - bytes < chunk_bytes / 16 ? std::min(step * 4, longest_step) : step;
    }
    return true;
}

struct TestStream::State {
    struct OpenSet {
        std::size_t number = 0;
        std::unique_ptr<Strategy> strategy; // null once it has ended
        std::size_t spent = 0;              // of the set's size
        Tests ahead;                        // its first tests, not yet in a chunk
    };

    const Workbench& bench;
    StrategySpec spec;
    std::uint64_t seed;
    unsigned jobs;
    std::unique_ptr<OracleGuide> guide;
    std::deque<OpenSet> open;
    std::size_t opened = 0;
    std::size_t sets_per_job = 1;

    void make_tests(OpenSet& set, Tests& tests) const {
        const std::size_t before = tests.size();
        const std::size_t left = spec.size - set.spent;
        bool more = false;
        if (guide) {
            const std::size_t cost = guide->step(*set.strategy, tests, left);
            more = cost > 0;
            set.spent += cost;
        } else {
            more = fill_batch(*set.strategy, tests, std::min(left, chunk_tests - before));
            set.spent += tests.size() - before;
        }
        if (!more || set.spent >= spec.size)
            set.strategy.reset();
    }

    // Black-box sets begin side by side, in groups that grow for as long as they stay small.
    void open_sets() {
        open.resize(std::min(spec.sets - opened, spec.white_box() ? 1 : sets_per_job * jobs));
        parallel_for(open.size(), jobs, [&](std::size_t at, unsigned) {
            OpenSet& set = open[at];
            set.number = opened + at + 1;
            set.strategy =
                start_strategy(bench, spec, set_seed(seed, bench.module(), spec, set.number), spec.size);
            if (!spec.white_box())
                make_tests(set, set.ahead);
        });
        opened += open.size();
        const Tests& sample = open.front().ahead;
        if (sets_per_job * std::max<std::size_t>(sample.size(), 16) < chunk_tests / 16 &&
            sets_per_job * sample.bytes() < chunk_bytes / 16)
            sets_per_job *= 4;
        if (spec.white_box() && !guide)
            guide = std::make_unique<OracleGuide>(bench, spec);
        if (guide)
            guide->restart();
    }

    void add_part(TestChunk& chunk) {
        OpenSet& set = open.front();
        TestChunk::Part part{set.number, set.spent - set.ahead.size() + 1, chunk.tests.size()};
        if (!set.ahead.empty())
            append_tests(chunk.tests, std::exchange(set.ahead, {}));
        else if (set.strategy)
            make_tests(set, chunk.tests);
        part.end = chunk.tests.size();
        if (part.end > part.begin)
            chunk.parts.push_back(part);
        if (!set.strategy)
            open.pop_front();
    }
};

TestStream::TestStream(const Workbench& bench, StrategySpec strategy, std::uint64_t seed, unsigned jobs)
    : state_(new State{bench, std::move(strategy), seed, jobs}) {}

TestStream::~TestStream() = default;

bool TestStream::next(TestChunk& chunk) {
    State& state = *state_;
    chunk.tests.clear();
    chunk.parts.clear();
    while (chunk.tests.size() < chunk_tests && chunk.tests.bytes() < chunk_bytes) {
        if (state.open.empty() && state.opened == state.spec.sets)
            break;
        if (state.open.empty())
            state.open_sets();
        state.add_part(chunk);
    }
    return !chunk.tests.empty();
}

void for_each_batch(const Workbench& bench, const std::vector<StrategySpec>& strategies, std::uint64_t seed,
                    const std::function<void(const Tests&)>& use, unsigned jobs) {
    TestChunk chunk;
    for (const StrategySpec& strategy : strategies)
        for (TestStream stream(bench, strategy, seed, jobs); stream.next(chunk);)
            use(chunk.tests);
}

TestSource test_source(const Workbench& bench, const std::vector<StrategySpec>& strategies,
                       std::uint64_t seed, unsigned jobs) {
    TestSource source{
        [&, seed, jobs](const auto& use) { for_each_batch(bench, strategies, seed, use, jobs); }};
    for (const StrategySpec& strategy : strategies)
        source.planned += strategy.size == Setup::unlimited ? 0 : strategy.sets * strategy.size;
    return source;
}

} // namespace pest
