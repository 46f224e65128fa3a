#include "compile/compiler.hpp"

#include "base/installation.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "compile/cache.hpp"
#include "compile/fork_server.hpp"
#include "compile/precompiled.hpp"

#include <algorithm>
#include <fmt/ranges.h>
#include <set>
#include <utility>

namespace pest {
namespace {

using Words = std::vector<std::string>;

// Without such an include, where the file stands does not matter, and copies share their cache entries.
bool includes_by_position(std::string_view text) {
    for (std::size_t at = text.find("include"); at != text.npos; at = text.find("include", at + 1)) {
        const std::size_t before = at == 0 ? text.npos : text.find_last_not_of(" \t", at - 1);
        const std::size_t after = text.find_first_not_of(" \t(", at + 7);
        if (before != text.npos && (text[before] == '#' || text[before] == '_') && after != text.npos &&
            text[after] != '<')
            return true;
    }
    return text.find("embed") != text.npos;
}

// Writes the texts into `folder`, with the description that makes Clang see them at their own paths.
void write_overlay(const fs::path& folder, const std::vector<SourceFile>& files) {
    Words roots;
    for (const SourceFile& file : files) {
        const fs::path copy = folder / std::to_string(roots.size());
        write_file(copy, file.text);
        roots.push_back(fmt::format("{{type: file, name: {:?}, external-contents: {:?}}}",
                                    fs::absolute(file.path).lexically_normal().string(), copy.string()));
    }
    write_file(folder / "overlay",
               fmt::format("{{version: 0, use-external-names: false, roots: [{}]}}", fmt::join(roots, ", ")));
}

// The headers that were read, and the places where a new header would hide one of them.
std::vector<fs::path> needed_files(const std::vector<fs::path>& read, const Words& flags,
                                   const std::vector<SourceFile>& in_key, bool by_position) {
    std::set<fs::path> searched;
    if (by_position)
        searched.insert(fs::absolute(in_key.front().path).parent_path());
    for (std::size_t at = 0; at < flags.size(); ++at)
        for (const std::string_view option : {"-I", "-iquote", "-isystem"})
            if (flags[at].starts_with(option) && (flags[at] != option || at + 1 < flags.size()))
                searched.insert(flags[at] == option ? flags[at + 1] : flags[at].substr(option.size()));
    std::set<fs::path> needed;
    for (const fs::path& file : read) {
        if (!file.is_absolute())
            continue;
        needed.insert(file);
        if (file.string().find("/bits/") == std::string::npos)
            for (const fs::path& folder : searched)
                needed.insert(folder / file.filename());
    }
    std::erase_if(needed, [&](const fs::path& file) {
        return std::ranges::any_of(in_key, [&](const SourceFile& source) {
            return fs::absolute(source.path).lexically_normal() == file.lexically_normal();
        });
    });
    return {needed.begin(), needed.end()};
}

// Makes diagnostics name the file as the user did.
std::string with_user_path(const std::string& diagnostics, const std::string& compiled,
                           const fs::path& path) {
    std::string text = '\n' + diagnostics;
    const std::string from = '\n' + compiled + ':';
    for (std::size_t at = text.find(from); at != text.npos; at = text.find(from, at + 1))
        text.replace(at + 1, compiled.size(), path.string());
    return text.substr(0, text.find_last_not_of('\n') + 1);
}

// A flag that names one of PEST's parts counts by that part's content, wherever PEST is installed.
void add_flags(Hash& key, const Words& flags) {
    for (const std::string& flag : flags) {
        const std::size_t value = flag.find('=') + 1;
        if (flag.starts_with("-fpass-plugin="))
            key.add(content_hash(flag.substr(value)));
        else
            key.add(flag);
    }
    for (const char* variable : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
        key.add(std::getenv(variable) != nullptr ? std::getenv(variable) : "");
}

// Runs Clang, or `tool` with Clang's command line, and returns the cached file that holds the result.
fs::path run_clang(const Words& tool, const SourceFile& file, const Words& flags,
                   const std::vector<SourceFile>& headers, const Compiler& other = {}) {
    const bool by_position = !headers.empty() || includes_by_position(file.text);
    const std::string name = file.path.filename();
    const std::string home = by_position ? fs::absolute(file.path).parent_path().lexically_normal() : "";
    std::vector<SourceFile> sources{file};
    sources.insert(sources.end(), headers.begin(), headers.end());

    Hash key = Hash().add(content_hash(clang_path())).add(home).add(name).add(file.text);
    for (const SourceFile& header : headers)
        key.add(fs::absolute(header.path).string()).add(header.text);
    for (const std::string& word : tool)
        key.add(&word == tool.data() ? content_hash(word) : word);
    add_flags(key, flags);
    if (!other.program.empty())
        add_flags(key.add(content_hash(other.program)), other.environment);

    const auto make = [&](const fs::path& folder) {
        if (!fs::exists(clang_path()))
            fail("{} is missing; install the packages clang-19 and lld-19", clang_path().string());
        const TemporaryFolder work(folder);
        Launch launch{.words = tool, .environment = {"TMPDIR=" + folder.string()}, .folder = work.path()};
        Words& words = launch.words;
        const fs::path library =
            tool.empty() ? "" : std::exchange(words.front(), fs::canonical(clang_path()));
        launch.environment.insert(launch.environment.end(), other.environment.begin(),
                                  other.environment.end());
        words.push_back(other.program.empty() ? fs::canonical(clang_path()) : other.program);
        if (by_position)
            words.insert(words.end(), {"-iquote", home});
        words.insert(words.end(), flags.begin(), flags.end());
        words.insert(words.end(), {"-fno-crash-diagnostics", "-MD", "-MT", "x", "-MF", folder / "rule"});
        if (!headers.empty()) {
            write_overlay(work.path() / ".headers", headers);
            words.insert(words.end(), {"-ivfsoverlay", work.path() / ".headers/overlay"});
        }
        words.push_back(name.starts_with('-') ? "./" + name : name);
        if (tool.empty())
            words.insert(words.end(), {"-o", folder / "output"});

        const auto run = [&](const std::string& text, const Words& more) {
            write_file(work.path() / name, text);
            Launch attempt = launch;
            attempt.words.insert(attempt.words.end(), more.begin(), more.end());
            return other.program.empty() ? run_preloaded(attempt, library) : run_program(attempt);
        };
        // Whatever goes wrong with precompiled headers, the source as written has the last word.
        Finished done{.status = 1};
        if (tool.empty() && other.program.empty() && headers.empty())
            if (const std::optional<Precompiled> shared = precompiled_includes(file, flags, home))
                done = run(shared->rest, {"-include-pch", shared->headers});
        if (done.status != 0)
            done = run(file.text, {});
        if (done.status == 1 && is_c(file) && std::ranges::count_if(flags, [](const std::string& flag) {
                                                  return flag.starts_with("-std=");
                                              }) == 1) {
            // Old C may use names, such as getline or restrict, that later standards took.
            if (Finished old = run(file.text, {"-std=c89"}); old.status == 0)
                done = std::move(old);
        }
        if (done.status == 1)
            throw CompileError(fmt::format("{} does not compile:{}", file.path.string(),
                                           with_user_path(done.errors, name, file.path)));
        if (done.status == 2 && !tool.empty())
            fail("{}: {}", file.path.string(), trim(done.errors, "\n"));
        if (done.status != 0)
            throw std::runtime_error(fmt::format("{} failed on {} with status {}\n{}",
                                                 (tool.empty() ? words : tool).front(), file.path.string(),
                                                 done.status, done.errors));
        if (!tool.empty())
            write_file(folder / "output", done.output);
        const std::vector<fs::path> read = prerequisites(read_file(folder / "rule"));
        fs::remove(folder / "rule");
        return needed_files(read, flags, sources, by_position);
    };
    return cached(key, make) / "output";
}

// A user's own optimisation and instrumentation would replace PEST's.
bool is_overruled(const std::string& flag) {
    return std::ranges::any_of(std::array{"-O", "-Werror", "-pedantic-errors", "-fsanitize", "-flto",
                                          "--coverage", "-fprofile-", "-ftest-coverage", "-fcoverage-",
                                          "-D_FORTIFY_SOURCE", "-Wp,-D_FORTIFY_SOURCE"},
                               [&](const char* start) { return flag.starts_with(start); });
}

// For a file with no #include "...". Unless a flag brings in a header of the user's, these folders are never
// searched, and without them a copy of a module, as a lab or an import makes, finds its subjects in the
// cache.
void drop_idle_quote_folders(Words& flags) {
    Words kept;
    for (std::size_t at = 0; at < flags.size(); ++at) {
        if (flags[at] == "-iquote")
            ++at;
        else if (flags[at].starts_with("-I") || flags[at].find("-i") < 2 || flags[at].starts_with("-Wp,"))
            return;
        else
            kept.push_back(flags[at]);
    }
    flags = std::move(kept);
}

} // namespace

bool is_c(const SourceFile& file) { return file.path.extension() == ".c"; }

const std::string& compiler_version() {
    const auto ask = [](const fs::path& folder) {
        const std::string text = run_program({.words = {clang_path(), "--version"}}).output;
        write_file(folder / "version", text.substr(0, text.find('\n')));
        return std::vector<fs::path>();
    };
    static const std::string version =
        read_file(cached(Hash().add(content_hash(clang_path())), ask) / "version");
    return version;
}

Words subject_flags(const Program& program, const SourceFile& file) {
    const std::string trapped =
        "array-bounds,null,shift-exponent,integer-divide-by-zero,float-cast-overflow,return";
    Words flags = is_c(file) ? Words{"-xc", "-std=gnu17", "-fcommon"} : Words{"-xc++", "-std=gnu++20"};
    flags.insert(flags.end(), {"-fwrapv", "-ftrivial-auto-var-init=zero", "-fno-finite-loops",
                               "-fno-optimize-sibling-calls", "-fstack-clash-protection",
                               "-fno-strict-aliasing", "-ffp-contract=off", "-fno-delete-null-pointer-checks",
                               "-fno-builtin-malloc", "-fno-builtin-calloc", "-fno-builtin-realloc",
                               "-fno-builtin-free", "-fno-builtin-aligned_alloc", "-D_GLIBCXX_ASSERTIONS",
                               "-fsanitize=" + trapped, "-fsanitize-trap=" + trapped});
    for (const Words* own : {&program.flags, &file.flags})
        for (const std::string& flag : *own)
            if (!is_overruled(flag) &&
                (!flag.starts_with("-std=") || is_c(file) != (flag.find("++") != flag.npos)))
                flags.push_back(flag);
    if (program.headers.empty() && !includes_by_position(file.text))
        drop_idle_quote_folders(flags);
    if (file.text.find("<pest/") != std::string::npos)
        flags.push_back(include_flag());
    // -Wno-everything also lets through what K&R C allowed and Clang now rejects.
    flags.insert(flags.end(), {"-Qunused-arguments", "-w"});
    if (is_c(file))
        flags.emplace_back("-Wno-everything");
    return flags;
}

fs::path compile(const SourceFile& file, const Words& flags, const std::vector<SourceFile>& headers,
                 const Compiler& compiler) {
    return run_clang({}, file, flags, headers, compiler);
}

fs::path compile_library(const SourceFile& file) {
    Words flags{"--driver-mode=g++", "-std=c++20",   "-O2",           "-fPIC",
                "-shared",           "-fuse-ld=lld", "-Wl,-Bsymbolic"};
    flags.insert(flags.end(), file.flags.begin(), file.flags.end());
    flags.push_back(include_flag());
    return compile(file, flags);
}

std::string include_flag() { return "-I" + (data_folder() / "include").string(); }

std::string run_clang_tool(const char* tool, const Words& arguments, const Program& program,
                           const SourceFile& file) {
    Words words{tool_path(tool).concat(".so")};
    words.insert(words.end(), arguments.begin(), arguments.end());
    words.emplace_back("--");
    Words flags = subject_flags(program, file);
    flags.emplace_back("-O2"); // headers look at __OPTIMIZE__
    return read_file(run_clang(words, file, flags, program.headers));
}

} // namespace pest
