#include "base/process.hpp"

#include "base/error.hpp"
#include "base/host_error.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace pest {
namespace {

// A process of its own that hears of each child's group, and kills those that are left when the socket
// closes. Unlike a parent-death signal, that reaches grandchildren and is not tied to a thread.
[[noreturn]] void reap_groups_when_orphaned(int socket) {
    setsid();
    dup2(socket, 0);
    closefrom(1);
    static std::array<int, 1U << 16U> groups;
    auto* end = groups.begin();
    for (int group = 0; read(0, &group, sizeof group) == sizeof group;) {
        if (group < 0)
            end = std::remove(groups.begin(), end, -group);
        else if (end != groups.end())
            *end++ = group;
    }
    std::for_each(groups.begin(), end, [](int group) { kill(-group, SIGKILL); });
    _exit(0);
}

int reaper_socket() {
    static const int socket = [] {
        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
            throw std::system_error(errno, std::generic_category(), "socketpair");
        if (fork() == 0)
            reap_groups_when_orphaned(ends[1]);
        close(ends[1]);
        // A study keeps a worker, and so a descriptor, for each variant.
        rlimit files{};
        getrlimit(RLIMIT_NOFILE, &files);
        files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 1U << 16U));
        setrlimit(RLIMIT_NOFILE, &files);
        // Inherited from a parent that ignores it, this would discard exit statuses.
        signal(SIGCHLD, SIG_DFL);
        return ends[0];
    }();
    return socket;
}

void tell_reaper(int socket, int group) { send(socket, &group, sizeof group, MSG_NOSIGNAL); }

struct ChildStart {
    const Launch& launch;
    std::vector<int> descriptors;
    std::vector<const char*> words;
    std::vector<const char*> environment;
    int reaper = -1;
    int error = 0;
};

int prepare_and_exec(ChildStart& start) {
    setpgid(0, 0);
    tell_reaper(start.reaper, getpid());
    if (!start.launch.folder.empty() && chdir(start.launch.folder.c_str()) != 0)
        return errno;
    if (const int error = start.launch.before_exec ? start.launch.before_exec() : 0)
        return error;
    const int count = static_cast<int>(start.descriptors.size());
    for (int& descriptor : start.descriptors) {
        descriptor = fcntl(descriptor, F_DUPFD_CLOEXEC, count);
        if (descriptor < 0)
            return errno;
    }
    for (int number = 0; number < count; ++number)
        dup2(start.descriptors[number], number);
    closefrom(count);
    for (int number = 1; number < SIGRTMIN; ++number)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    execvpe(start.words[0], const_cast<char**>(start.words.data()),
            const_cast<char**>(start.environment.data()));
    return errno;
}

std::vector<const char*> environment_of(const Launch& launch) {
    std::vector<const char*> entries;
    for (char** entry = environ; !launch.clean_environment && *entry != nullptr; ++entry) {
        const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
        if (std::ranges::none_of(launch.environment, [&](const auto& own) { return own.starts_with(name); }))
            entries.push_back(*entry);
    }
    for (const std::string& entry : launch.environment)
        entries.push_back(entry.c_str());
    entries.push_back(nullptr);
    return entries;
}

double seconds_of(timeval time) { return static_cast<double>(time.tv_sec) + time.tv_usec * 1e-6; }

bool ends_within(int child, double seconds) {
    int milliseconds = static_cast<int>(std::min(seconds * 1000, 2e9));
    const Descriptor process(static_cast<int>(syscall(SYS_pidfd_open, child, 0)));
    if (pollfd ended{process.get(), POLLIN, 0}; process.get() >= 0)
        return poll(&ended, 1, milliseconds) > 0;
    // Old kernels and some sandboxes have no descriptors for processes.
    for (constexpr int nap = 2;; milliseconds -= nap) {
        siginfo_t info{};
        if (waitid(P_PID, child, &info, WEXITED | WNOWAIT | WNOHANG) != 0 || info.si_pid != 0)
            return true;
        if (milliseconds <= 0)
            return false;
        poll(nullptr, 0, nap);
    }
}

} // namespace

Child::Child(const Launch& launch) {
    static const Descriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
    if (nothing.get() < 0)
        fail("/dev/null: cannot open it for reading and writing");
    ChildStart start{launch, launch.descriptors, {}, environment_of(launch), reaper_socket()};
    start.descriptors.resize(std::max<std::size_t>(3, start.descriptors.size()), -1);
    std::ranges::replace(start.descriptors, -1, nothing.get());
    for (const std::string& word : launch.words)
        start.words.push_back(word.c_str());
    start.words.push_back(nullptr);

    // Sharing memory until exec keeps a start cheap however large PEST has grown.
    const auto in_child = [](void* argument) {
        auto& start = *static_cast<ChildStart*>(argument);
        start.error = prepare_and_exec(start);
        return 127;
    };
    alignas(16) char stack[1U << 16U];
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    id_ = clone(in_child, std::end(stack), CLONE_VM | CLONE_VFORK | SIGCHLD, &start);
    const int error = id_ < 0 ? errno : start.error;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (error == 0)
        return;
    if (id_ > 0)
        wait();
    fail_because(error, "cannot start " + launch.words.front());
}

Child::~Child() {
    if (!status_) {
        kill(-id_, SIGKILL);
        wait();
    }
}

std::optional<int> Child::wait(double seconds) {
    if (status_)
        return status_;
    if (seconds >= 0 && !ends_within(id_, seconds))
        return std::nullopt;
    // The group is killed while its leader is unreaped, so that its number cannot be another's yet.
    siginfo_t info{};
    while (waitid(P_PID, id_, &info, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
    }
    kill(-id_, SIGKILL);
    tell_reaper(reaper_socket(), -id_);
    int status = 0;
    rusage usage{};
    wait4(id_, &status, 0, &usage);
    cpu_seconds_ = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    return status_;
}

double Child::cpu_seconds() const {
    clockid_t clock{};
    timespec time{};
    if (status_ || clock_getcpuclockid(id_, &clock) != 0 || clock_gettime(clock, &time) != 0)
        return cpu_seconds_;
    return static_cast<double>(time.tv_sec) + time.tv_nsec * 1e-9;
}

Descriptor memory_file(std::string_view bytes) {
    Descriptor file(memfd_create("pest", MFD_CLOEXEC));
    if (file.get() < 0)
        fail_because(errno, "cannot make a file in memory");
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t count = pwrite(file.get(), &bytes[done], bytes.size() - done, static_cast<off_t>(done));
        if (count <= 0)
            fail_because(errno, "cannot write a file in memory");
        done += count;
    }
    return file;
}

std::string contents_of(const Descriptor& file) {
    std::string bytes(std::max<off_t>(0, lseek(file.get(), 0, SEEK_END)), '\0');
    bytes.resize(std::max<ssize_t>(0, pread(file.get(), bytes.data(), bytes.size(), 0)));
    return bytes;
}

Finished run_program(Launch launch, std::string_view input) {
    const Descriptor given = memory_file(input);
    const Descriptor output = memory_file();
    const Descriptor errors = memory_file();
    launch.descriptors = {given.get(), output.get(), errors.get()};
    const int status = *Child(launch).wait();
    return {status, contents_of(output), contents_of(errors)};
}

std::optional<fs::path> find_program(std::string_view name) {
    const char* variable = std::getenv("PATH");
    for (std::string_view rest = variable != nullptr ? variable : ""; !rest.empty();) {
        const std::string_view folder = rest.substr(0, rest.find(':'));
        rest.remove_prefix(std::min(rest.size(), folder.size() + 1));
        if (fs::path program = fs::path(folder) / name; access(program.c_str(), X_OK) == 0)
            return program;
    }
    return std::nullopt;
}

} // namespace pest
