#include "compile/pruning_oracle.hpp"

#include "base/installation.hpp"
#include "base/text.hpp"
#include "compile/cache.hpp"
#include "compile/fork_server.hpp"
#include "compile/tool_failure.hpp"

#include <algorithm>
#include <mutex>

namespace pest {
namespace {

std::mutex failures_mutex;
std::set<std::string> failures;

// Flags set by the initialisers are part of the state that each cell starts from.
SourceFile pruning_probe(std::size_t variants) {
    return {"pruning.c", fmt::format(R"(#include <pest/probe.h>
        unsigned char __pest_must_run[{0}];
        static unsigned char* record(void) {{ return __PEST_PROBE_AREA + __pest_cell.index * {0}ul; }}
        void __pest_probe_begin(void) {{ __builtin_memset(record(), 1, {0}); }}
        void __pest_probe_end(void) {{ __builtin_memcpy(record(), __pest_must_run, {0}); }})",
                                     variants)};
}

std::string output_of(const char* step, const Launch& launch, const fs::path& tool = {}) {
    const Finished done = run_preloaded(launch, tool);
    throw_if_host_trouble(done, "build the pruning oracle");
    if (done.status != 0)
        throw CompileError(fmt::format("{} ended with status {}\n{}", step, done.status, done.errors));
    return done.output;
}

// `objects` are one file's: the oracle's, then each variant's. The folder holds `object` and `followed`.
fs::path weave_file(const std::vector<fs::path>& objects, bool memory_checks) {
    const fs::path tool = tool_path("pruning.so");
    const Hash key = key_of_objects({clang_path(), tool, memory_checks ? tool_path("memory_pass.so") : tool},
                                    objects, code_flags(2));
    return cached(key, [&](const fs::path& folder) {
        const fs::path bitcode = folder / "woven.bc";
        Launch weave{.words = {installed_clang(), bitcode}};
        weave.words.insert(weave.words.end(), objects.begin(), objects.end());
        write_file(folder / "followed", output_of("the pruning tool", weave, tool));
        Launch compile{.words = {installed_clang(), "-Qunused-arguments", bitcode, "-o", folder / "object"}};
        std::ranges::copy(code_flags(2), std::back_inserter(compile.words));
        if (memory_checks)
            compile.words.push_back(plugin_flag("memory"));
        output_of("the compiler", compile);
        fs::remove(bitcode);
        return std::vector<fs::path>();
    });
}

PruningOracle weave_and_link(const Module& module, const Subject& oracle,
                             const std::vector<Subject>& variants) {
    PruningOracle pruning;
    for (const Subject& variant : variants)
        pruning.followed.push_back(!oracle.objects.empty() &&
                                   variant.objects.size() == oracle.objects.size());
    const auto any_followed = [&] { return std::ranges::count(pruning.followed, true) != 0; };
    std::vector<fs::path> woven;
    for (std::size_t file = 0; file < oracle.objects.size() && any_followed(); ++file) {
        std::vector<fs::path> objects{oracle.objects[file]};
        for (std::size_t variant = 0; variant < variants.size(); ++variant)
            objects.push_back((pruning.followed[variant] ? variants[variant] : oracle).objects[file]);
        const fs::path folder = weave_file(objects, module.memory.checks);
        const std::string followed = read_file(folder / "followed");
        for (std::size_t variant = 0; variant < variants.size(); ++variant)
            pruning.followed[variant] = pruning.followed[variant] && followed.at(variant) == '1';
        woven.push_back(folder / "object");
    }
    if (any_followed())
        pruning.subject = link_with_probe(module.oracle, woven, pruning_probe(variants.size()));
    return pruning;
}

} // namespace

PruningOracle build_pruning_oracle(const Module& module, const Subject& oracle,
                                   const std::vector<Subject>& variants) {
    try {
        return weave_and_link(module, oracle, variants);
    } catch (const CompileError& error) {
        // Pruning only saves time, so the command goes on without it.
        constexpr std::size_t most_bytes = 600;
        const std::lock_guard lock(failures_mutex);
        failures.insert(fmt::format("{} could not be pruned, so every variant ran every test: {}",
                                    module.name, abridged(error.what(), most_bytes)));
        return {.followed = std::vector<bool>(variants.size())};
    }
}

std::set<std::string> pruning_failures() {
    const std::lock_guard lock(failures_mutex);
    return failures;
}

} // namespace pest
