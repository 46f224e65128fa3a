// Preloaded into Clang or its linker, this takes the place of main: each request forks the loaded program,
// and the copy runs the real main. See compile/fork_server.hpp for the other side.
#include "compile/fork_server/protocol.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

using namespace pest::fork_server;
using Main = int (*)(int, char**, char**);

Main real_main;

Main main_of(const char* library) {
    void* const loaded = dlopen(library, RTLD_NOW);
    void* const found = loaded != nullptr ? dlsym(loaded, "main") : nullptr;
    if (found == nullptr) {
        std::fputs(dlerror(), stderr);
        _exit(cannot_run);
    }
    return reinterpret_cast<Main>(found);
}

int run_request(int argc, char** argv) {
    const off_t size = lseek(request_descriptor, 0, SEEK_END);
    char* entry = static_cast<char*>(malloc(size));
    if (pread(request_descriptor, entry, size, 0) != size)
        _exit(cannot_run);
    close(socket_descriptor);
    close(request_descriptor);

    char* const end = entry + size;
    char** const words = static_cast<char**>(calloc(argc + std::count(entry, end, '\0') + 1, sizeof(char*)));
    std::copy_n(argv, argc, words);
    clearenv();
    for (; entry != end; entry += std::strlen(entry) + 1) {
        if (*entry == word_tag) {
            words[argc++] = entry + 1;
        } else if (*entry == variable_tag) {
            putenv(entry + 1);
        } else if (*entry == library_tag) {
            real_main = main_of(entry + 1);
        } else if (chdir(entry + 1) != 0) {
            std::perror(entry + 1);
            _exit(cannot_run);
        }
    }
    return real_main(argc, words, environ);
}

int serve(int argc, char** argv, char**) {
    for (char bell = 0; read(socket_descriptor, &bell, 1) == 1;) {
        const pid_t copy = fork();
        if (copy == 0)
            return run_request(argc, argv);
        int status = 0;
        if (copy < 0 || waitpid(copy, &status, 0) != copy)
            break;
        status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        if (write(socket_descriptor, &status, sizeof status) != sizeof status)
            break;
    }
    _exit(0);
}

} // namespace

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): glibc's name
extern "C" int __libc_start_main(Main main, int argc, char** argv, void* init, void* fini, void* loader_fini,
                                 void* stack_end) {
    real_main = main;
    const auto start = reinterpret_cast<decltype(&__libc_start_main)>(dlsym(RTLD_NEXT, "__libc_start_main"));
    return start(serve, argc, argv, init, fini, loader_fini, stack_end);
}
