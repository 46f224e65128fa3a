// The start and end of a user's test program, and the forks that spare it from starting again for each cell.
#include "runtime/project_probe/probe.hpp"

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

using namespace pest::project_area;
using namespace pest::project_probe;
using pest::area::Mode;

extern "C" [[gnu::weak, gnu::visibility("default")]] void __pest_add_program();

namespace {

using Main = int (*)(int, char**, char**);

Main program_main;
bool serving;
int descriptors_at_start;
const void* program_steps; // the module that was added before its turn

int open_descriptors() {
    int count = 0;
    if (DIR* const folder = opendir("/proc/self/fd")) {
        while (readdir(folder) != nullptr)
            ++count;
        closedir(folder);
    }
    return count;
}

// Returns only in a fork, with its arguments.
void serve_forks(int& count, char**& arguments) {
    // A fork would lack the threads that initialisers started, and share its place in the files they opened.
    if (__libc_single_threaded == 0 || open_descriptors() != descriptors_at_start)
        _exit(0);
    static char message[max_message_bytes];
    static char* words[max_message_bytes];
    char folder[PATH_MAX];
    if (getcwd(folder, sizeof folder) == nullptr)
        _exit(0);
    for (int status = 0;;) {
        send(server_descriptor, &status, sizeof status, MSG_NOSIGNAL);
        const ssize_t size = TEMP_FAILURE_RETRY(recv(server_descriptor, message, sizeof message, 0));
        if (size <= 0)
            _exit(0);
        count = 0;
        for (char* word = message; word < message + size; word += std::strlen(word) + 1)
            words[count++] = word;
        words[count] = nullptr;
        const pid_t child = fork();
        if (child == 0)
            break;
        if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
            _exit(0);
    }
    close(server_descriptor);
    setpgid(0, 0);
    if (chdir(folder) != 0) // the sandbox's files may have been mounted afresh
        std::abort();
    arguments = words;
    ++shared->programs;
    begin_cell();
}

int start_main(int count, char** arguments, char**) {
    if (shared != nullptr && shared->stop_at_main && !serving)
        _exit(0);
    if (serving)
        serve_forks(count, arguments);
    if (shared != nullptr)
        pthread_atfork(nullptr, nullptr, [] { shared->concurrent = true; });
    return program_main(count, arguments, environ);
}

[[gnu::constructor]] void attach() {
    const int error = errno;
    if (const int file = open(area_path, O_RDWR | O_CLOEXEC); file >= 0) {
        void* const memory = mmap(nullptr, sizeof(Area), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        close(file);
        if (memory == MAP_FAILED)
            std::abort();
        shared = static_cast<Area*>(memory);
        load_tables();
        serving = std::exchange(shared->serve, false);
        if (serving) {
            descriptors_at_start = open_descriptors();
        } else {
            __atomic_fetch_add(&shared->programs, 1, __ATOMIC_RELAXED);
            begin_cell();
        }
        if (__pest_add_program != nullptr)
            __pest_add_program();
    }
    errno = error;
}

[[gnu::destructor]] void detach() {
    if (shared == nullptr)
        return;
    end_cell();
    if (__libc_single_threaded == 0)
        shared->concurrent = true;
}

// With no old size, mremap maps the same shared page a second time.
void share_page(void* page, void* variable) {
    if (mremap(page, 0, page_bytes, MREMAP_MAYMOVE | MREMAP_FIXED, variable) == MAP_FAILED)
        std::abort();
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

void __pest_add_module(const PestModule* module) {
    if (shared == nullptr || module->steps == program_steps)
        return;
    if (program_steps == nullptr)
        program_steps = module->steps;
    share_page(&shared->steps_left, module->steps);
    share_page(shared->visits, module->visits);
    add_units(*module);
}

void __pest_stop_hanging() {
    shared->out_of_steps = true;
    _exit(1);
}

bool __pest_wants_case(const char* name) {
    if (shared == nullptr)
        return true;
    char line[1024];
    const int size = std::snprintf(line, sizeof line, "\n%s\n", name);
    if (shared->mode == Mode::observe && std::cmp_less(size, sizeof line) &&
        shared->unity_names_size + size < sizeof shared->unity_names) {
        std::memcpy(shared->unity_names + shared->unity_names_size, line + 1, size - 1);
        shared->unity_names_size += size - 1;
    }
    return shared->unity_cases[0] == '\0' || std::strstr(shared->unity_cases, line) != nullptr;
}

// Stands before the C library's, to come between the initialisers and main.
int __libc_start_main(Main main, int count, char** arguments, void* init, void* fini, void* loader_fini,
                      void* stack_end) {
    program_main = main;
    const auto next = reinterpret_cast<decltype(&__libc_start_main)>(dlsym(RTLD_NEXT, "__libc_start_main"));
    return next(start_main, count, arguments, init, fini, loader_fini, stack_end);
}

} // extern "C"
#pragma GCC visibility pop
