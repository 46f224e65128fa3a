#include "compile/linker.hpp"

#include "base/installation.hpp"
#include "base/text.hpp"
#include "compile/cache.hpp"
#include "compile/compiler.hpp"
#include "compile/fork_server.hpp"

#include <algorithm>
#include <iomanip>
#include <mutex>
#include <sstream>

namespace pest {
namespace {

// Stands for the words that differ from one link to the next.
constexpr const char* own_files_mark = "--pest-files";

// What Clang would run for these flags, if that is LLD and nothing else; otherwise empty.
std::vector<std::string> ask_for_lld_command(const std::vector<std::string>& flags) {
    Launch ask{.words = {fs::canonical(clang_path()), "-###", "-Xlinker", own_files_mark}};
    ask.words.insert(ask.words.end(), flags.begin(), flags.end());
    const Finished plan = run_preloaded(ask);
    std::vector<std::string_view> jobs = split_lines(plan.errors);
    std::erase_if(jobs, [](std::string_view line) { return !line.starts_with(" \""); });
    if (plan.status != 0 || jobs.size() != 1)
        return {};
    std::vector<std::string> words;
    std::istringstream job{std::string(jobs.front())};
    for (std::string word; job >> std::quoted(word);)
        words.push_back(word);
    return words.front().ends_with("/ld.lld") ? words : std::vector<std::string>();
}

// `files` are the linker's own words: the objects, and where its results go.
Finished run_linker(const std::vector<std::string>& files, const std::vector<std::string>& flags) {
    static std::mutex mutex;
    static std::map<std::vector<std::string>, std::vector<std::string>> commands;
    std::vector<std::string> words = [&] {
        const std::lock_guard lock(mutex);
        const auto known = commands.find(flags);
        return known != commands.end() ? known->second : commands[flags] = ask_for_lld_command(flags);
    }();
    if (const auto mark = std::ranges::find(words, own_files_mark); mark != words.end()) {
        words.insert(words.erase(mark), files.begin(), files.end());
    } else {
        words = {fs::canonical(clang_path())};
        for (const std::string& file : files)
            words.insert(words.end(), {"-Xlinker", file});
        words.insert(words.end(), flags.begin(), flags.end());
    }
    return run_preloaded({.words = words});
}

} // namespace

std::vector<std::string> user_link_flags(const Program& program) {
    std::vector<std::string> flags;
    for (const std::string& flag : program.flags) {
        if (flag.starts_with("-L") && flag.size() > 2)
            flags.insert(flags.end(), {"-Xlinker", "-rpath=" + flag.substr(2)});
        if (!flag.starts_with("-fsanitize") && flag != "--coverage" && flag != "-static")
            flags.push_back(flag);
    }
    return flags;
}

fs::path link_subject(const fs::path& source, const std::vector<fs::path>& objects,
                      const std::vector<std::string>& flags) {
    const fs::path worker = tool_path("libpest-worker.so");
    const Hash key = key_of_objects({clang_path(), worker}, objects, flags);

    const auto make = [&](const fs::path& folder) {
        // The linker takes the last -o.
        std::vector<std::string> files{"-o", folder / "subject",
                                       "--dependency-file=" + (folder / "rule").string()};
        files.insert(files.end(), objects.begin(), objects.end());
        files.push_back(worker);
        const Finished done = run_linker(files, flags);
        if (done.status == 1)
            throw CompileError(fmt::format("{} does not link:\n{}", source.string(), done.errors));
        if (done.status != 0)
            throw std::runtime_error(
                fmt::format("the linker failed on {}\n{}", source.string(), done.errors));
        // Only a user's own archives and objects are copied in and can go stale.
        std::vector<fs::path> libraries = prerequisites(read_file(folder / "rule"));
        fs::remove(folder / "rule");
        std::erase_if(libraries, [](const fs::path& file) {
            const std::string path = fs::weakly_canonical(file);
            return path.starts_with("/usr/lib") || !(path.ends_with(".a") || path.ends_with(".o"));
        });
        std::erase_if(libraries,
                      [&](const fs::path& file) { return std::ranges::count(objects, file) != 0; });
        return libraries;
    };
    return cached(key, make) / "subject";
}

} // namespace pest
