#include "project/workspace.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/host_error.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"
#include "runtime/sandbox/protocol.hpp"

#include <algorithm>
#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>
#include <sys/file.h>

namespace pest {
namespace {

fs::path helper_program(const char* name) {
    return (tool_path("") / "../../libexec" / name).lexically_normal();
}

// The fewest folders that hold the project.
std::vector<fs::path> layers_of(const Project& project) {
    std::set<fs::path> folders{project.code.root};
    if (!project.cmake_build.empty())
        folders.insert(project.cmake_build);
    if (!project.build_command.empty())
        folders.insert(project.folder);
    for (const fs::path& chosen : project.code.chosen)
        folders.insert(fs::is_directory(chosen) ? chosen : chosen.parent_path());
    std::vector<fs::path> layers;
    for (const fs::path& folder : folders)
        if (layers.empty() || !is_within(folder, layers.back()))
            layers.push_back(folder);
    if (layers.front() == "/")
        fail("a project cannot be the whole file system; run pest in the project's folder");
    return layers;
}

// Those on the PATH, and those that the project names.
std::set<fs::path> native_compilers(const Project& project) {
    static const std::regex name(
        R"((x86_64-[a-z_-]*linux[a-z-]*-)?(cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-[0-9.]+)?)");
    std::vector<fs::path> found{clang_path()};
    std::error_code ignored;
    const char* const path = std::getenv("PATH");
    for (const std::string_view folder : split_words(path != nullptr ? path : "", ":"))
        for (const auto& entry : fs::directory_iterator(folder, ignored))
            if (std::regex_match(entry.path().filename().native(), name))
                found.push_back(entry.path());
    for (const char* variable : {"CC", "CXX"})
        if (const char* named = std::getenv(variable))
            found.emplace_back(named);
    for (const char* setting : {"CMAKE_C_COMPILER", "CMAKE_CXX_COMPILER"})
        if (!project.cmake_build.empty())
            found.emplace_back(cmake_setting(project.cmake_build, setting));
    std::set<fs::path> compilers;
    for (const fs::path& each : found)
        if (const fs::path real = fs::canonical(each, ignored);
            std::regex_match(real.filename().native(), name))
            compilers.insert(real);
    return compilers;
}

std::string own_code_json(const OwnCode& code) {
    return nlohmann::json{{"root", code.root},
                          {"generated", code.generated},
                          {"chosen", code.chosen},
                          {"excluded", code.excluded}}
        .dump();
}

} // namespace

OwnCode read_own_code(const fs::path& file) {
    const auto json = nlohmann::json::parse(read_file(file));
    return {json.at("root").get<std::string>(), json.at("generated").get<std::string>(),
            json.at("chosen").get<std::vector<fs::path>>(), json.at("excluded").get<std::vector<fs::path>>()};
}

Workspace::Workspace(Project project) : project_(std::move(project)), layers_(layers_of(project_)) {
    for (const fs::path& layer : layers_)
        if (!is_utf8(layer.native()))
            fail("{}: a project's path must be UTF-8", printable(layer.native()));
    const std::string own_code = own_code_json(project_.code);
    Hash key = Hash().add(own_code).add(project_.cmake_build.native()).add(project_.build_command);
    for (const fs::path& layer : layers_)
        key.add(layer.native());
    key.add(project_.build_command.empty() ? "" : project_.folder.native());
    fs::create_directories(cache_folder() / "projects");
    folder_ = fs::canonical(cache_folder()) / "projects" / key.hex().substr(0, 16);
    for (const char* part : {"dev", units_folder, refusals_folder})
        fs::create_directories(folder_ / part);
    lock_ = Descriptor(open((folder_ / "lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666));
    if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0)
        fail("another pest command is working on {}; wait for it to end", project_.code.root.string());
    write_file(folder_ / own_code_file, own_code);
    write_stand_ins();
    remove_idle_workspaces();
}

void Workspace::write_stand_ins() {
    for (const fs::path& compiler : native_compilers(project_)) {
        const fs::path script = folder_ / "compilers" / std::to_string(stand_ins_.size());
        write_file(script, fmt::format("#!/bin/sh\nexec {} {} \"$0\" \"$@\"\n",
                                       shell_word(helper_program("pest-cc").native()),
                                       shell_word(compiler.native())));
        fs::permissions(script, fs::perms::owner_exec, fs::perm_options::add);
        stand_ins_[compiler] = script;
    }
}

std::vector<std::string> Workspace::sandbox_command(bool building) const {
    // A compiler cache would hand back the user's own objects.
    std::vector<std::string> words{"env",
                                   "CCACHE_DISABLE=1",
                                   "SCCACHE_RECACHE=1",
                                   "PEST_CACHE=" + folder_.parent_path().parent_path().string(),
                                   helper_program("pest-sandbox"),
                                   building ? "build" : "tests",
                                   folder_,
                                   project_.build_command.empty() ? project_.code.root : project_.folder};
    for (const fs::path& layer : layers_)
        words.insert(words.end(), {"--layer", layer});
    if (building)
        words.insert(words.end(), {"--writable", fs::canonical(cache_folder())});
    if (building || std::ranges::any_of(project_.test_commands, may_compile))
        for (const auto& [compiler, script] : stand_ins_)
            words.insert(words.end(), {"--cover", compiler, script});
    return words;
}

Finished Workspace::run_as_build(const std::vector<std::string>& command) const {
    Launch launch{.words = sandbox_command(true)};
    launch.words.emplace_back("--");
    launch.words.insert(launch.words.end(), command.begin(), command.end());
    Finished done = run_program(launch);
    if (done.status == sandbox::cannot_start && done.errors.starts_with("cannot "))
        fail_for_sandbox(done.errors);
    return done;
}

void Workspace::build(unsigned jobs, bool afresh) {
    take_changes(afresh);
    std::string command = project_.build_command;
    if (command.empty())
        command = fmt::format("{} --build {} --parallel {}",
                              shell_word(cmake_setting(project_.cmake_build, "CMAKE_COMMAND")),
                              shell_word(project_.cmake_build.native()), jobs);
    if (const Finished done = run_as_build({"sh", "-c", "exec 2>&1\n" + command}); done.status != 0)
        fail("the build failed: {}\n{}", command, last_lines(done.output));
    // What they compile is then in the cache, where tests can only read. The baseline shows any failure.
    for (const std::string& test : project_.test_commands)
        if (may_compile(test))
            run_as_build(
                {"sh", "-c", fmt::format("cd {} && {}", shell_word(project_.folder.native()), test)});
}

fs::path Workspace::upper_path(const fs::path& path) const {
    for (std::size_t layer = 0; layer < layers_.size(); ++layer)
        if (is_within(path, layers_[layer]))
            return folder_ / "upper" / std::to_string(layer) / path.lexically_relative(layers_[layer]);
    return {};
}

fs::path Workspace::built_file(const fs::path& path) const {
    std::error_code ignored;
    const fs::path kept = upper_path(fs::weakly_canonical(path, ignored));
    return fs::is_regular_file(fs::symlink_status(kept, ignored)) ? kept : fs::path();
}

std::vector<fs::path> Workspace::built_files() const {
    std::vector<fs::path> files;
    for (const auto& entry :
         fs::recursive_directory_iterator(folder_ / "upper", fs::directory_options::skip_permission_denied))
        if (!entry.is_symlink() && entry.is_regular_file())
            files.push_back(entry.path());
    std::ranges::sort(files);
    return files;
}

bool may_compile(std::string_view command) {
    static const std::regex tool(
        R"((^|[\s/;&|(])(g?make|ninja|meson|cmake|scons|cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(\s|$))");
    return std::regex_search(command.begin(), command.end(), tool);
}

void fail_for_sandbox(std::string_view its_message) {
    throw HostError(fmt::format("the sandbox for the project {}\nIt needs unprivileged user namespaces and "
                                "overlay mounts (Linux 5.13), and "
                                "a cache on a local disk. See \"The sandbox\" in docs/own-tests.md.",
                                trim(its_message)));
}

std::string last_lines(std::string_view output) {
    constexpr std::size_t most_lines = 40;
    constexpr std::size_t longest_line = 400;
    const std::vector<std::string_view> lines = split_lines(trim(output, "\n"));
    std::vector<std::string> shown;
    if (lines.size() > most_lines)
        shown.emplace_back("...");
    for (std::size_t line = lines.size() - std::min(lines.size(), most_lines); line < lines.size(); ++line)
        shown.push_back(printable(abridged(lines[line], longest_line), "\t"));
    return join(shown, "\n");
}

} // namespace pest
