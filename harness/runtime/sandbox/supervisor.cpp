#include "runtime/sandbox/supervisor.hpp"

#include "runtime/project_probe/area.hpp"
#include "runtime/sandbox/protocol.hpp"

#include <csignal>
#include <cstdio>
#include <cstring>
#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <string_view>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace pest::sandbox {
namespace {

constexpr int tick_milliseconds = 25;
constexpr off_t max_output_bytes = off_t{1} << 30U;
constexpr Request starting{1500, 1500, UINT64_MAX}; // no mutant is on yet
constexpr std::size_t page_bytes = 4096;

template <class Visit> void for_each_number(const std::string& folder, Visit visit) {
    if (DIR* const entries = opendir(folder.c_str())) {
        while (const dirent* entry = readdir(entries))
            if (const long number = std::strtol(entry->d_name, nullptr, 10); number > 1)
                visit(static_cast<pid_t>(number));
        closedir(entries);
    }
}

struct Usage {
    bool running = false;
    double cpu_seconds = 0;
    std::uint64_t memory_bytes = 0;
};

Usage usage_in(const std::string& folder) {
    char text[1024] = {};
    const int file = open((folder + "/stat").c_str(), O_RDONLY | O_CLOEXEC);
    const char* const fields = read(file, text, sizeof text - 1) > 0 ? std::strrchr(text, ')') : nullptr;
    close(file);
    if (fields == nullptr)
        return {};
    const auto field = [&](int number) { // as proc(5) numbers them
        const char* at = fields;
        for (int passed = 2; passed < number; ++passed)
            at = std::strchr(at, ' ') + 1;
        return std::strtoull(at, nullptr, 10);
    };
    const auto ticks = static_cast<double>(field(14) + field(15) + field(16) + field(17));
    return {fields[2] == 'R' || fields[2] == 'D', ticks / static_cast<double>(sysconf(_SC_CLK_TCK)),
            field(24) * page_bytes};
}

// Of every process but the supervisor and the server.
Usage usage_of_test(pid_t server) {
    Usage all;
    for_each_number("/proc", [&](pid_t process) {
        if (process == server)
            return;
        const std::string folder = "/proc/" + std::to_string(process);
        const Usage own = usage_in(folder);
        all.cpu_seconds += own.cpu_seconds;
        all.memory_bytes += own.memory_bytes;
        for_each_number(folder + "/task", [&](pid_t thread) {
            all.running = all.running || usage_in(folder + "/task/" + std::to_string(thread)).running;
        });
    });
    return all;
}

struct Command {
    char* folder = nullptr;
    std::vector<char*> variables;
    std::vector<char*> words;
};

class Supervisor {
  public:
    explicit Supervisor(Mounts& mounts);
    Reply run(const Request& request, std::string& text);
    void clear_up();
    void stop_server();

  private:
    pid_t spawn(Command& command, int server_socket) const;
    void start_server(Command& command);
    Reply watch(int ready, const Request& request) const;
    void end_strays() const;

    Mounts& mounts_;
    project_area::Area* area_;
    pid_t server_ = 0;
    int socket_ = -1;
    std::string served_; // the folder, variables and program of the last server, whether it serves or not
};

Supervisor::Supervisor(Mounts& mounts) : mounts_(mounts) {
    const int file = open(project_area::area_path, O_RDWR | O_CLOEXEC);
    void* const memory = mmap(nullptr, sizeof *area_, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    require(memory != MAP_FAILED, "map shared memory");
    close(file);
    area_ = static_cast<project_area::Area*>(memory);
}

pid_t Supervisor::spawn(Command& command, int server_socket) const {
    const pid_t child = fork();
    require(child >= 0, "start a test");
    if (child != 0)
        return child;
    setsid();
    close(control_descriptor);
    if (server_socket >= 0)
        dup2(server_socket, project_area::server_descriptor);
    for (char* variable : command.variables)
        std::strchr(variable, '=') != nullptr ? putenv(variable) : unsetenv(variable);
    command.words.push_back(nullptr);
    const bool entered = chdir(command.folder) == 0;
    if (entered)
        execvp(command.words[0], command.words.data());
    std::perror(entered ? command.words[0] : command.folder);
    _exit(127);
}

// Waits for the descriptor to be readable. A busy machine changes nothing: only CPU time counts, and time
// in which no thread could have run.
Reply Supervisor::watch(int ready, const Request& request) const {
    Reply reply;
    for (pollfd event{ready, POLLIN, 0}; poll(&event, 1, tick_milliseconds) <= 0;) {
        const Usage usage = usage_of_test(server_);
        reply.idle_seconds += usage.running ? 0 : tick_milliseconds / 1000.0;
        reply.cpu_seconds = std::max(reply.cpu_seconds, usage.cpu_seconds);
        reply.memory_bytes = std::max(reply.memory_bytes, usage.memory_bytes);
        if (area_->out_of_steps || reply.cpu_seconds > request.cpu_seconds)
            reply.ending = Ending::busy;
        else if (reply.idle_seconds > request.idle_seconds)
            reply.ending = Ending::blocked;
        else if (reply.memory_bytes > request.memory_bytes || lseek(1, 0, SEEK_END) > max_output_bytes)
            reply.ending = Ending::too_large;
        if (reply.ending != Ending::ended)
            break;
    }
    return reply;
}

// Orphans become the supervisor's children, so with no child but the server there is nothing to look for.
void Supervisor::end_strays() const {
    for (bool found = true; found;) {
        char children[64] = {};
        const int file = open("/proc/1/task/1/children", O_RDONLY | O_CLOEXEC);
        const bool known = read(file, children, sizeof children - 1) >= 0;
        close(file);
        if (known && children == (server_ != 0 ? std::to_string(server_) + ' ' : ""))
            return;
        found = false;
        for_each_number("/proc", [&](pid_t process) {
            if (process == server_)
                return;
            found = true;
            kill(process, SIGKILL);
            waitpid(process, nullptr, 0);
        });
    }
}

void Supervisor::stop_server() {
    close(std::exchange(socket_, -1));
    server_ = 0;
    end_strays();
}

void Supervisor::start_server(Command& command) {
    int ends[2] = {};
    require(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0, "make a socket");
    const std::int64_t budget = std::exchange(area_->steps_left, INT64_MAX);
    area_->serve = true;
    const pid_t started = spawn(command, ends[1]);
    close(ends[1]);
    socket_ = ends[0];
    int greeting = 0;
    // Files that its initialisers wrote would be gone after the first cell.
    const bool serves = watch(socket_, starting).ending == Ending::ended &&
                        recv(socket_, &greeting, sizeof greeting, 0) == sizeof greeting && !mounts_.changed();
    server_ = started;
    if (!serves) {
        stop_server();
        mounts_.renew();
    }
    area_->serve = false;
    area_->steps_left = budget;
}

Reply Supervisor::run(const Request& request, std::string& text) {
    Command command{text.data()};
    for (char* word = text.data(); (word += std::strlen(word) + 1) < text.data() + text.size();)
        (command.variables.size() < request.variables ? command.variables : command.words).push_back(word);
    const std::string_view arguments(command.words[0], text.data() + text.size() - command.words[0]);
    const std::string_view program(text.data(),
                                   text.size() - arguments.size() + std::strlen(command.words[0]));
    if (request.fork && program != served_) {
        stop_server();
        served_ = program;
        start_server(command);
    }
    Reply reply;
    if (request.fork && server_ != 0) {
        send(socket_, arguments.data(), arguments.size(), MSG_NOSIGNAL);
        reply = watch(socket_, request);
        const bool answered =
            reply.ending == Ending::ended && recv(socket_, &reply.wait_status, sizeof(int), 0) == sizeof(int);
        if (!answered) {
            reply.wait_status = SIGKILL;
            stop_server();
            served_.clear();
        }
    } else {
        const pid_t child = spawn(command, -1);
        const int ended = static_cast<int>(syscall(SYS_pidfd_open, child, 0));
        require(ended >= 0, "watch a test");
        reply = watch(ended, request);
        close(ended);
        kill(child, SIGKILL);
        waitpid(child, &reply.wait_status, 0);
    }
    return reply;
}

void Supervisor::clear_up() {
    end_strays();
    if (mounts_.changed())
        mounts_.renew();
}

} // namespace

void supervise(Mounts& mounts) {
    Supervisor supervisor(mounts);
    std::string message(sizeof(Request) + project_area::max_message_bytes, '\0');
    for (Reply reply;;) {
        send(control_descriptor, &reply, sizeof reply, MSG_NOSIGNAL);
        const ssize_t size = recv(control_descriptor, message.data(), message.size(), 0);
        if (size < static_cast<ssize_t>(sizeof(Request))) {
            supervisor.stop_server();
            _exit(0);
        }
        Request request;
        std::memcpy(&request, message.data(), sizeof request);
        std::string text = message.substr(sizeof request, size - sizeof request);
        if (!text.empty())
            reply = supervisor.run(request, text);
        if (!request.keep_files) // a fixture may leave a daemon running, too
            supervisor.clear_up();
    }
}

} // namespace pest::sandbox
