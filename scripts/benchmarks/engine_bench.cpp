// What a protected cell costs beside a bare loop and a process per test: engine_bench [MODULE]...
#include "base/process.hpp"
#include "execute/input_model.hpp"
#include "execute/reach.hpp"

#include <algorithm>
#include <ctime>
#include <dlfcn.h>
#include <spawn.h>
#include <sys/wait.h>

using namespace pest;

namespace {

constexpr int rounds = 15; // each figure is the best of these, taken in turn

double clock_seconds(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

// The oracle at plain -O2, called in a loop with nothing reset, counted, caught or compared.
using BareLoop = void (*)(const std::vector<std::string>&);

std::string call_of(const Signature& signature) {
    return signature.form == Signature::Form::c_string ? "oracle(test.c_str())" : "oracle(test)";
}

BareLoop load_bare_loop(const Module& module, const Signature& signature) {
    SourceFile file = module.oracle.files.front();
    file.text += fmt::format(R"(
        #include <string>
        #include <vector>
        extern "C" void bare_loop(const std::vector<std::string>& tests) {{
            for (const std::string& test : tests) {{
                auto answer = {};
                asm volatile("" : : "r"(&answer) : "memory");
            }}
        }})",
                             call_of(signature));
    return reinterpret_cast<BareLoop>(dlsym(dlopen(compile_library(file).c_str(), RTLD_NOW), "bare_loop"));
}

// Seconds of the wall clock, as in the paper's harness: one new process judges one test.
double process_per_test(const Module& module, const std::vector<std::string>& tests) {
    SourceFile file = module.oracle.files.front();
    file.text += "\nint main(int, char** words) { return static_cast<int>(oracle(words[1])); }\n";
    const fs::path program = compile(file, {"--driver-mode=g++", "-std=c++20", "-O2", "-Wl,--as-needed"});
    constexpr std::size_t count = 300;
    const double start = clock_seconds(CLOCK_MONOTONIC);
    for (std::size_t test = 0; test < count; ++test) {
        const char* words[] = {program.c_str(), tests[test].c_str(), nullptr};
        int child = 0;
        if (posix_spawn(&child, words[0], nullptr, nullptr, const_cast<char**>(words), nullptr) != 0)
            fail("cannot start {}", words[0]);
        waitpid(child, nullptr, 0);
    }
    return (clock_seconds(CLOCK_MONOTONIC) - start) / count;
}

// The whole matrix with pruning, less the cells that a bare loop could not run, in CPU seconds a cell.
double pruned_cell(const Module& module, const Tests& tests) {
    const std::vector<Subject> variants = build_variants(module, default_jobs());
    Batch batch(module);
    batch.load(tests);
    std::vector<std::unique_ptr<Runner>> runners;
    std::vector<bool> fatal(tests.size());
    for (const Subject& variant : variants) {
        auto runner = std::make_unique<Runner>(batch, variant);
        const auto verdicts = runner->run();
        const auto stops = [](Verdict verdict) { return verdict > Verdict::wrong; };
        // A variant that often stops would leave no test to time.
        if (std::ranges::count_if(verdicts, stops) > std::ssize(verdicts) / 100)
            runner.reset();
        for (std::size_t test = 0; runner && test < tests.size(); ++test)
            fatal[test] = fatal[test] || stops(verdicts[test]);
        runners.push_back(std::move(runner));
    }
    Tests calm;
    for (std::size_t test = 0; test < tests.size(); ++test)
        if (!fatal[test])
            calm.add(tests[test]);
    batch.load(calm);
    Reach reach(batch, variants);
    std::vector<Verdict> verdicts(calm.size());
    const auto seconds = [&] {
        double sum = clock_seconds(CLOCK_THREAD_CPUTIME_ID) + reach.cpu_seconds();
        for (const auto& runner : runners)
            sum += runner ? runner->cpu_seconds() : 0;
        return sum;
    };
    double best = 1e9;
    for (int round = 0; round < 3; ++round) {
        const double before = seconds();
        reach.trace(1);
        for (std::size_t variant = 0; variant < variants.size(); ++variant)
            if (runners[variant])
                reach.judge(variant, *runners[variant], 0, verdicts);
        best = std::min(best, seconds() - before);
    }
    const auto timed = std::ranges::count_if(runners, [](const auto& runner) { return runner != nullptr; });
    return best / static_cast<double>(timed * calm.size());
}

void measure(const Module& module) {
    const bool tiny = module.name == "triangle";
    Batch batch(module);
    Tests tests;
    std::vector<std::string> plain;
    const auto model = load_input_model(module);
    Random random(1);
    while (tests.size() < (tiny ? 200'000 : 10'000))
        tests.add(plain.emplace_back(random_test(*model, random)));
    batch.load(tests);
    Runner runner(batch, build_subject(module, module.oracle));
    const BareLoop bare_loop = load_bare_loop(module, batch.signature());

    double bare = 1e9;
    double guarded = 1e9;
    for (int round = 0; round < rounds; ++round) {
        const double before = clock_seconds(CLOCK_THREAD_CPUTIME_ID);
        bare_loop(plain);
        const double between = clock_seconds(CLOCK_THREAD_CPUTIME_ID);
        const double worker = runner.cpu_seconds();
        if (std::ranges::any_of(runner.run(), kills) || runner.forked_cells() != 0)
            fail("the oracle of {} disagrees with itself, or leaves the in-place path", module.name);
        bare = std::min(bare, between - before);
        guarded = std::min(guarded,
                           runner.cpu_seconds() - worker + clock_seconds(CLOCK_THREAD_CPUTIME_ID) - between);
    }
    const auto count = static_cast<double>(tests.size());
    const double pruned = pruned_cell(module, tests);
    fmt::print(
        "{:<10} bare {:>5.0f} ns   protected {:>5.0f} ns = {:.2f}x   pruned matrix {:>5.0f} ns = {:.2f}x\n",
        module.name, bare / count * 1e9, guarded / count * 1e9, guarded / bare, pruned * 1e9,
        pruned * count / bare);
    if (tiny) {
        const double process = process_per_test(module, plain);
        fmt::print("{:<10} a process per test {:.0f} us: {:.0f}x a protected cell\n", "", process * 1e6,
                   process / (guarded / count));
    }
}

} // namespace

int main(int argc, char** argv) {
    for (const std::string& name :
         argc > 1 ? std::vector<std::string>(argv + 1, argv + argc) : built_in_modules())
        measure(load_module(name));
}
