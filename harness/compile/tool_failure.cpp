#include "compile/tool_failure.hpp"

#include "base/host_error.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fmt/core.h>

namespace pest {
namespace {

// A linker that has mapped its output gets SIGBUS when the disk fills up.
constexpr std::array<std::pair<int, const char*>, 4> host_signals{{{SIGBUS, "the disk may be full"},
                                                                   {SIGXFSZ, "raise ulimit -f"},
                                                                   {SIGXCPU, "raise ulimit -t"},
                                                                   {SIGKILL, "memory may have run out"}}};

// As "a.c:3:14: error: ..." does.
bool names_a_place(std::string_view line) {
    const std::vector<std::string_view> parts = split(line, ':');
    return std::ranges::adjacent_find(parts, [](std::string_view row, std::string_view column) {
               return is_all_digits(row) && is_all_digits(column);
           }) != parts.end();
}

// A diagnostic about a place in the source, or a line that quotes one, can say whatever its author likes.
bool is_tools_own(std::string_view line) {
    const auto has = [&](std::string_view part) { return line.find(part) != line.npos; };
    return !line.starts_with(' ') && (!names_a_place(line) || has(": fatal error: cannot open file '"));
}

// Empty if the line tells of none.
std::string host_trouble_in(std::string_view line) {
    const auto has = [&](std::string_view part) { return line.find(part) != line.npos; };
    for (int cause = 1; cause <= EHWPOISON; ++cause)
        if (is_host_trouble(cause) && has(std::strerror(cause)))
            return std::strerror(cause);
    for (const auto& [signal, advice] : host_signals)
        if (has(fmt::format("unable to execute command: {}", strsignal(signal))))
            return fmt::format("{}; {}", strsignal(signal), advice);
    if (has("LLVM ERROR: out of memory") || has("std::bad_alloc"))
        return "out of memory";
    const bool lacks_lld = has("invalid linker name in argument '-fuse-ld=lld'");
    return lacks_lld ? fmt::format("install the package lld-{}", llvm_version()) : "";
}

} // namespace

fs::path installed_clang() {
    std::error_code missing;
    fs::path clang = fs::canonical(clang_path(), missing);
    if (missing)
        throw HostError(fmt::format("{0} is missing; install the packages clang-{1} and lld-{1}",
                                    clang_path().string(), llvm_version()));
    return clang;
}

void throw_if_host_trouble(const Finished& done, const std::string& task) {
    if (done.status == 0)
        return;
    const auto report = [&](const std::string& trouble) {
        throw HostError(fmt::format("cannot {} in {}: {}", task, cache_folder().string(), trouble));
    };
    for (const std::string_view line : split_lines(done.errors))
        if (const std::string trouble = is_tools_own(line) ? host_trouble_in(line) : ""; !trouble.empty())
            report(trouble);
    for (const auto& [signal, advice] : host_signals)
        if (done.status == 128 + signal)
            report(fmt::format("{}; {}", strsignal(signal), advice));
}

} // namespace pest
