#include "control.hpp"

#include <pest/entry.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace control {
namespace {

namespace fs = std::filesystem;

void check(bool good, const char* what) {
    if (!good)
        throw std::system_error(errno, std::generic_category(), what);
}

bool put_file(const fs::path& path, const std::string& bytes) {
    std::error_code shown_by_writing;
    fs::create_directories(path.parent_path(), shown_by_writing);
    return !(std::ofstream(path, std::ios::binary) << bytes << std::flush).fail();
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
        for (const auto& file : input.files) {
            const fs::path path = file.first;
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
    limit(RLIMIT_DATA, settings.heap_bytes + (16U << 20U));
    const rlimit processor{static_cast<rlim_t>(std::ceil(seconds)),
                           static_cast<rlim_t>(std::ceil(seconds)) + 1};
    setrlimit(RLIMIT_CPU, &processor);
    alarm(static_cast<unsigned>(std::ceil(4 * seconds + settings.seconds))); // for one that waits

    std::vector<char*> pointers(words.size() + 1);
    std::transform(words.begin(), words.end(), pointers.begin(),
                   [](std::string& word) { return word.data(); });
    const char* coverage = std::getenv("CONTROL_COVERAGE");
    const std::string passed_on = coverage != nullptr ? std::string("CONTROL_COVERAGE=") + coverage : "";
    const char* environment[] = {"LC_ALL=C", "TZ=UTC0", coverage != nullptr ? passed_on.c_str() : nullptr,
                                 nullptr};
    if (chdir(scratch.work.c_str()) == 0)
        execve(program, pointers.data(), const_cast<char**>(environment));
    put_file(scratch.top / "not-started", "");
    _exit(127);
}

void read_reply(const fs::path& path, Result& result) {
    std::ifstream file(path, std::ios::binary);
    __pest_result reply{};
    if (!file.read(reinterpret_cast<char*>(&reply), sizeof reply)) {
        result.failure = "exit";
        return;
    }
    result.text.assign(std::istreambuf_iterator<char>(file), {});
    double real = 0;
    std::memcpy(&real, &reply.__pest_bits, sizeof real);
    result.is_real = reply.__pest_how == __pest_real;
    result.is_null = reply.__pest_how == __pest_null;
    result.number = result.is_real ? real : static_cast<long double>(reply.__pest_bits);
    if (reply.__pest_how == __pest_negative)
        result.number = static_cast<long double>(static_cast<std::int64_t>(reply.__pest_bits));
    if (reply.__pest_how == __pest_refused)
        result.failure = "invalid";
}

} // namespace

Result run(const char* program, const char* function, const Input& input, double seconds) {
    const Scratch scratch(input);
    check(fs::create_directories(scratch.work) && put_file(scratch.top / "input", input.standard_input) &&
              put_file(scratch.top / "request", input.request),
          "cannot write a temporary file");
    Result result;
    for (const auto& [name, bytes] : input.files)
        if (!put_file(scratch.work / name, bytes))
            result.failure = "invalid";
    if (!result.failure.empty())
        return result;
    std::vector<std::string> words =
        function != nullptr ? std::vector<std::string>{function} : input.arguments;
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
         result.output.size() <= settings.output_bytes && (count = read(ends[0], block, sizeof block)) != 0;)
        result.output.append(block, std::max<ssize_t>(count, 0));
    if (result.output.size() > settings.output_bytes)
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
    if (result.output.size() > settings.output_bytes)
        result.failure = "limit";
    else if (WIFSIGNALED(status))
        result.failure = WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGALRM ? "hang" : "crash";
    else if (function != nullptr)
        read_reply(scratch.top / "reply", result);
    else
        result.number = WEXITSTATUS(status);
    return result;
}

} // namespace control
