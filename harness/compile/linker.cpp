#include "compile/linker.hpp"

#include "base/installation.hpp"
#include "base/text.hpp"
#include "compile/cache.hpp"
#include "compile/compiler.hpp"
#include "compile/fork_server.hpp"
#include "compile/tool_failure.hpp"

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
    Launch ask{.words = {installed_clang(), "-###", "-Xlinker", own_files_mark}};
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

std::vector<std::string> lld_command(const std::vector<std::string>& flags) {
    static std::mutex mutex;
    static std::map<std::vector<std::string>, std::vector<std::string>> commands;
    const std::lock_guard lock(mutex);
    const auto known = commands.find(flags);
    return known != commands.end() ? known->second : commands[flags] = ask_for_lld_command(flags);
}

// Writes `output` and `rule` into `folder`.
Finished run_linker(const std::vector<fs::path>& objects, const std::vector<std::string>& flags,
                    const Compiler& driver, const fs::path& folder) {
    std::vector<std::string> files{"-o", folder / "output"}; // the linker takes the last -o
    files.insert(files.end(), objects.begin(), objects.end());
    const std::string write_rule = "--dependency-file=" + (folder / "rule").string();
    const bool by_clang = driver.program.empty();

    std::vector<std::string> words = by_clang ? lld_command(flags) : std::vector<std::string>();
    if (const auto mark = std::ranges::find(words, own_files_mark); mark != words.end()) {
        *mark = write_rule;
        words.insert(mark, files.begin(), files.end());
        return run_preloaded({.words = words});
    }
    words = {by_clang ? installed_clang() : driver.program, "-Xlinker", write_rule};
    words.insert(words.end(), files.begin(), files.end());
    words.insert(words.end(), flags.begin(), flags.end());
    return run_program({.words = words, .environment = driver.environment});
}

// Only a user's own archives and objects are copied in and can go stale.
std::vector<fs::path> users_libraries(std::vector<fs::path> read, const std::vector<fs::path>& objects) {
    std::erase_if(read, [&](const fs::path& file) {
        const std::string path = fs::weakly_canonical(file);
        return path.starts_with("/usr/lib") || !(path.ends_with(".a") || path.ends_with(".o")) ||
               std::ranges::count(objects, file) != 0;
    });
    return read;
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

fs::path link_objects(const std::vector<fs::path>& objects, const std::vector<std::string>& flags,
                      const std::string& failure, const Compiler& driver) {
    const Hash key = key_of_objects({driver.program.empty() ? clang_path() : driver.program}, objects, flags);
    const auto make = [&](const fs::path& folder) {
        const Finished done = run_linker(objects, flags, driver, folder);
        throw_if_host_trouble(done, "link");
        require_cached(objects);
        if (done.status == 1)
            throw CompileError(fmt::format("{}\n{}", failure, done.errors));
        if (done.status != 0)
            throw std::runtime_error(fmt::format("{}\nthe linker failed\n{}", failure, done.errors));
        const std::vector<fs::path> read = prerequisites(read_file(folder / "rule"));
        fs::remove(folder / "rule");
        return users_libraries(read, objects);
    };
    return cached(key, make) / "output";
}

fs::path link_subject(const fs::path& source, std::vector<fs::path> objects,
                      const std::vector<std::string>& flags) {
    objects.push_back(tool_path("libpest-worker.so"));
    return link_objects(objects, flags, source.string() + " does not link:");
}

} // namespace pest
