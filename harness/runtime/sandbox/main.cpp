// See protocol.hpp. It needs no privilege, only a user namespace.
#include "runtime/sandbox/protocol.hpp"
#include "runtime/sandbox/supervisor.hpp"

#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <net/if.h>
#include <sched.h>
#include <string_view>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace pest::sandbox;

namespace {

void write_setting(const char* path, const std::string& text) {
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    require(write(file, text.data(), text.size()) == std::ssize(text), "set up a user namespace");
    close(file);
}

// A build may fetch what it depends on. Tests get a network of their own.
void enter_namespaces(bool building) {
    const std::string user = std::to_string(geteuid());
    const std::string group = std::to_string(getegid());
    const int spaces =
        CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWIPC | (building ? 0 : CLONE_NEWNET);
    require(unshare(spaces) == 0, "make a user namespace");
    write_setting("/proc/self/setgroups", "deny");
    write_setting("/proc/self/uid_map", user + ' ' + user + " 1");
    write_setting("/proc/self/gid_map", group + ' ' + group + " 1");
    if (building)
        return;
    ifreq loopback{.ifr_ifrn = {"lo"}};
    loopback.ifr_flags = IFF_UP;
    const int any_socket = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    ioctl(any_socket, SIOCSIFFLAGS, &loopback);
    close(any_socket);
}

int wait_for(pid_t child) {
    int status = 0;
    for (pid_t ended = 0; ended != child;)
        require((ended = wait(&status)) > 0, "wait for a process");
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

} // namespace

int main(int count, char** words) {
    if (count < 4)
        return cannot_start;
    Layout layout{std::string_view(words[1]) == "build", words[2]};
    const char* const folder = words[3];
    for (words += 4; *words != nullptr && std::string_view(*words) != "--"; words += 2) {
        const std::string_view option = words[0];
        if (option == "--cover") {
            layout.covers.emplace_back(words[1], words[2]);
            ++words;
        } else {
            (option == "--layer" ? layout.layers : layout.writable).emplace_back(words[1]);
        }
    }
    enter_namespaces(layout.building);
    const pid_t first = fork();
    require(first >= 0, "start the sandbox");
    if (first != 0)
        return wait_for(first);

    // When this process ends, the kernel ends every other in the sandbox.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    Mounts mounts(layout);
    if (!layout.building)
        supervise(mounts);
    const pid_t command = fork();
    require(command >= 0, "start a command");
    if (command != 0)
        return wait_for(command);
    require(chdir(folder) == 0, std::string("enter ") + folder);
    execvp(words[1], words + 1);
    std::perror(words[1]);
    return 127;
}
