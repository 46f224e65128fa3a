#include "control.hpp"

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace control {
namespace {

namespace fs = std::filesystem;
using namespace pest;

// AddressSanitizer's, if the subjects are built with it.
constexpr bool sanitized = SUBJECTS_SANITIZED;

void check(bool good, const char* what) {
    if (!good)
        throw std::system_error(errno, std::generic_category(), what);
}

bool put_file(const fs::path& path, const std::string& bytes) {
    std::error_code shown_by_writing;
    fs::create_directories(path.parent_path(), shown_by_writing);
    return !(std::ofstream(path, std::ios::binary) << bytes << std::flush).fail();
}

std::string get_file(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

// By their paths from `origin`.
using Files = std::map<std::string, std::string>;
Files files_below(const fs::path& folder, const fs::path& origin) {
    Files files;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, absent))
        if (entry.is_regular_file())
            files[entry.path().lexically_relative(origin)] = get_file(entry.path());
    return files;
}

void note_changed_files(const Files& before, const Files& after, Result& result) {
    for (const auto& [name, bytes] : before)
        if (after.count(name) == 0)
            result.note({Effect::Kind::removed_file, name, 0, 0, {}});
    for (const auto& [name, bytes] : after)
        if (const auto old = before.find(name); old == before.end() || old->second != bytes)
            result.note({Effect::Kind::file, name, 0, 0, bytes});
}

// The working folder lies deep enough for every ../ in the names of the test's files to stay inside.
struct Scratch {
    fs::path top;
    fs::path work;

    explicit Scratch(const Input& input) {
        std::string name = fs::absolute(fs::temp_directory_path() / "control-XXXXXX");
        check(mkdtemp(name.data()) != nullptr, "cannot make a temporary folder");
        top = name;
        std::ptrdiff_t depth = 2;
        for (const auto& file : input.program.files) {
            const fs::path path = file.name;
            depth = std::max(depth, 2 + std::count(path.begin(), path.end(), ".."));
        }
        for (work = top; depth > 0; --depth)
            work /= "work";
    }
    ~Scratch() {
        std::error_code ignored;
        fs::remove_all(top, ignored);
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
};

[[noreturn]] void become(const char* program, std::vector<std::string> words, const Scratch& scratch,
                         int output, double seconds) {
    const int sources[] = {open((scratch.top / "input").c_str(), O_RDONLY | O_CLOEXEC), output,
                           open("/dev/null", O_WRONLY | O_CLOEXEC),
                           open((scratch.top / "request").c_str(), O_RDONLY | O_CLOEXEC),
                           open((scratch.top / "reply").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600)};
    // By way of high numbers, so that none is replaced before it is copied.
    for (int number = 0; number < 5; ++number)
        dup2(sources[number], 100 + number);
    for (int number = 0; number < 5; ++number) {
        dup2(100 + number, number);
        close(100 + number);
    }
    const auto limit = [](auto resource, rlim_t value) {
        const rlimit both{value, value};
        setrlimit(resource, &both);
    };
    limit(RLIMIT_CORE, 0);
    const judge::Rules& rules = *pest_rules();
    if (!sanitized) // which reserves terabytes, and has a limit of its own
        limit(RLIMIT_DATA, 16 * rules.heap_bytes);
    const rlimit processor{static_cast<rlim_t>(std::ceil(seconds)),
                           static_cast<rlim_t>(std::ceil(seconds)) + 1};
    setrlimit(RLIMIT_CPU, &processor);
    alarm(static_cast<unsigned>(std::ceil(4 * seconds + rules.seconds))); // for one that waits

    std::vector<char*> pointers(words.size() + 1);
    std::transform(words.begin(), words.end(), pointers.begin(),
                   [](std::string& word) { return word.data(); });
    const char* coverage = std::getenv("CONTROL_COVERAGE");
    const std::string passed_on = coverage != nullptr ? std::string("CONTROL_COVERAGE=") + coverage : "";
    const std::string checks =
        "ASAN_OPTIONS=abort_on_error=1:symbolize=0:handle_segv=0:handle_sigill=0:handle_sigfpe=0:"
        "detect_stack_use_after_return=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0:"
        "max_malloc_fill_size=16777216:malloc_fill_byte=253:detect_leaks=" +
        std::to_string(rules.leaks_kill) +
        ":hard_rss_limit_mb=" + std::to_string(4 * (rules.heap_bytes >> 20U) + 64);
    const std::string home = "HOME=" + scratch.top.string();
    const char* environment[] = {"LC_ALL=C",
                                 "TZ=UTC0",
                                 home.c_str(),
                                 checks.c_str(),
                                 coverage != nullptr ? passed_on.c_str() : nullptr,
                                 nullptr};
    if (chdir(scratch.work.c_str()) == 0)
        execve(program, pointers.data(), const_cast<char**>(environment));
    put_file(scratch.top / "not-started", "");
    _exit(127);
}

// A function that leaves no reply has ended the process.
void read_reply(const fs::path& path, Result& result) {
    const std::string reply = get_file(path);
    std::string_view rest = reply;
    const judge::SavedResult returned = take_result(rest);
    result.value = reply.empty() ? __pest_make(0, __pest_exited) : returned.value;
    result.text = returned.text;
    result.effects = returned.effects;
}

} // namespace

Result run(const char* program, const char* function, const Input& input, double seconds) {
    const Scratch scratch(input);
    check(fs::create_directories(scratch.work) && put_file(scratch.top / "input", input.program.input) &&
              put_file(scratch.top / "request", input.request),
          "cannot write a temporary file");
    Result result;
    for (const auto& [name, bytes] : files_below(data_folder, data_folder))
        check(put_file(scratch.work / name, bytes), "cannot write a temporary file");
    for (const auto& [name, bytes] : input.program.files)
        if (!put_file(scratch.work / name, bytes))
            return result.value = judge::failure(Reason::input_refused), result;
    const Files before = files_below(scratch.top / "work", scratch.work);
    const std::size_t output_bytes = pest_rules()->output_bytes;
    std::vector<std::string> words =
        function != nullptr ? std::vector<std::string>{function} : input.program.arguments;
    words.insert(words.begin(), "program");

    int ends[2];
    check(pipe(ends) == 0, "cannot make a pipe");
    for (const int end : ends)
        fcntl(end, F_SETFD, FD_CLOEXEC);
    const pid_t child = fork();
    check(child >= 0, "cannot start a process");
    if (child == 0)
        become(program, words, scratch, ends[1], seconds);
    close(ends[1]);
    char block[4096];
    for (ssize_t count = 0;
         result.output.size() <= output_bytes && (count = read(ends[0], block, sizeof block)) != 0;)
        result.output.append(block, std::max<ssize_t>(count, 0));
    if (result.output.size() > output_bytes)
        kill(child, SIGKILL);
    int status = 0;
    rusage usage{};
    while (wait4(child, &status, 0, &usage) < 0)
        check(errno == EINTR, "cannot wait for a process");
    close(ends[0]);
    if (fs::exists(scratch.top / "not-started"))
        throw std::runtime_error(std::string("cannot start ") + program);

    result.seconds =
        static_cast<double>(usage.ru_utime.tv_sec) + static_cast<double>(usage.ru_utime.tv_usec) / 1e6;
    if (WIFSIGNALED(status))
        result.value = judge::failure(
            WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGALRM ? Reason::clock : Reason::signalled);
    else if (function != nullptr)
        read_reply(scratch.top / "reply", result);
    else
        result.value = __pest_make(WEXITSTATUS(status), __pest_exited);
    if (std::max(result.output.size(), result.text.size()) > output_bytes)
        result.value = judge::failure(Reason::output_limit);
    note_changed_files(before, files_below(scratch.top / "work", scratch.work), result);
    return result;
}

} // namespace control
