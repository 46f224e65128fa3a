// pest-cc COMPILER NAME ARGUMENT...: what a project's build runs, in the sandbox, when it calls COMPILER by
// NAME.
#include "base/installation.hpp"
#include "base/text.hpp"
#include "compile/cache.hpp"
#include "mutation/unit.hpp"
#include "project/workspace.hpp"
#include "runtime/sandbox/protocol.hpp"

#include <algorithm>
#include <cstdio>
#include <unistd.h>

using namespace pest;

namespace {

using Words = std::vector<std::string>;

const fs::path& workspace() {
    static const fs::path folder = sandbox::workspace_link;
    return folder;
}

[[noreturn]] void become_compiler(const fs::path& compiler, const Words& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (const std::string& word : words)
        pointers.push_back(const_cast<char*>(word.c_str()));
    pointers.push_back(nullptr);
    execv(on_host(compiler).c_str(), pointers.data());
    fail("cannot start {}", compiler.string());
}

Words run_time_words(const CompilerCall& call) {
    Words words{tool_path("project_module.o"),
                "-Wl,--push-state,--no-as-needed",
                tool_path("libpest-project.so"),
                "-Wl,--pop-state,--wrap=UnityDefaultTestRun,--wrap=UnityTestRunner",
                "-Xlinker",
                "-rpath",
                "-Xlinker",
                tool_path("")};
    // The run time keeps pointers into a library. A program binds its symbols once, and not in each fork.
    words.emplace_back(std::ranges::count(call.flags, "-shared") > 0 ? "-Wl,-z,nodelete" : "-Wl,-z,now");
    return words;
}

fs::path refusal_file(const CompilerCall::Source& source) {
    return workspace() / refusals_folder / Hash().add(fs::weakly_canonical(source.path).native()).hex();
}

// The user's own compiler has the last word. The file that is left has a line for the source, one for Clang's
// error, and one for each own file that this object holds without probes.
[[noreturn]] void leave_to_own_compiler(const fs::path& compiler, Words words, const CompilerCall& call,
                                        const OwnCode& own, std::string_view error) {
    for (const CompilerCall::Source& source : call.sources) {
        Words scan{on_host(compiler), "-M", "-MT", "x", "-x", source.cplusplus ? "c++" : "c", source.path};
        std::ranges::remove_copy(call.flags, std::back_inserter(scan), "-Xclang");
        std::string text = fmt::format("{}\n{}\n", fs::weakly_canonical(source.path).string(), error);
        if (const Finished scanned = run_program({.words = scan}); scanned.status == 0)
            for (const fs::path& file : own_files_in(scanned.output, own))
                text += file.string() + '\n';
        write_file(refusal_file(source), text);
    }
    words.emplace_back("-fno-lto");
    if (call.links) {
        words.insert(words.end(), {"-x", "none"});
        std::ranges::copy(run_time_words(call), std::back_inserter(words));
    }
    become_compiler(compiler, words);
}

void write_rule(const CompilerCall& call, const fs::path& output, const std::string& rule) {
    const CompilerCall::Dependencies& wanted = call.dependencies;
    std::string text = (wanted.targets.empty() ? escaped_for_make(output.native()) : wanted.targets) +
                       rule.substr(rule.find(':'));
    const std::vector<fs::path> files = prerequisites(rule);
    for (std::size_t header = 1; wanted.phony && header < files.size(); ++header)
        text += escaped_for_make(files[header].native()) + ":\n";
    write_file(wanted.file.empty() ? fs::path(output).replace_extension(".d") : wanted.file, text);
}

// Returns the object, which is in the cache.
fs::path compile_source(const CompilerCall& call, const CompilerCall::Source& source, const OwnCode& own) {
    const fs::path entry = compile_with_units(call, source, own);
    for (const auto& file : fs::directory_iterator(entry))
        if (const fs::path kept = workspace() / units_folder / file.path().filename();
            kept.extension() == ".unit" && !fs::exists(kept))
            write_file(kept, read_file(file));
    fs::remove(refusal_file(source));
    const fs::path output =
        call.output.empty() ? source.path.filename().replace_extension(".o") : call.output;
    if (call.dependencies.wanted)
        write_rule(call, output, read_file(entry / "rule"));
    if (!call.links && output != "/dev/null")
        write_file(output, read_file(entry / "object"));
    return entry / "object";
}

int link_program(CompilerCall call) {
    // Clang leaves a sanitizer's run time out of a shared library.
    if (std::ranges::any_of(call.flags,
                            [](const std::string& flag) { return flag.starts_with("-fsanitize="); }))
        call.link_words.emplace_back("-Wl,-z,undefs");
    Words words{on_host(clang_path()), "-Qunused-arguments", "-o",
                call.output.empty() ? "a.out" : call.output};
    if (call.cplusplus_driver)
        words.emplace_back("--driver-mode=g++");
    for (const Words& more : {run_time_words(call), call.link_words})
        words.insert(words.end(), more.begin(), more.end());
    // Probes call fabs and its like by address, where the compiler alone would have needed no library.
    words.emplace_back("-Wl,--as-needed,-lm");
    const auto link_with = [&](const Words& linker) {
        for (;;) {
            Launch launch{.words = words};
            launch.words.insert(launch.words.end(), linker.begin(), linker.end());
            if (Finished done = run_program(launch);
                done.status == 0 || !drop_unknown_flags(words, done.errors))
                return done;
        }
    };
    // lld is quicker, and the build may count on the system's linker.
    Finished done = link_with({"-fuse-ld=lld", "-Wl,--undefined-version"});
    if (done.status != 0)
        done = link_with({});
    std::fputs(done.output.c_str(), stdout);
    std::fputs(done.errors.c_str(), stderr);
    return done.status;
}

int stand_in(const fs::path& compiler, const Words& words) {
    CompilerCall call = read_compiler_call(words);
    if (!call.ordinary)
        become_compiler(compiler, words);
    const OwnCode own = read_own_code(workspace() / own_code_file);
    try {
        for (const CompilerCall::Source& source : call.sources)
            call.link_words[source.position] = compile_source(call, source, own);
    } catch (const CompileError& error) {
        leave_to_own_compiler(compiler, words, call, own, error.what());
    }
    return call.links ? link_program(call) : 0;
}

} // namespace

int main(int count, char** words) {
    try {
        return count < 3 ? 2 : stand_in(words[1], {words + 2, words + count});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "pest: %s\n", error.what());
        return 1;
    }
}
