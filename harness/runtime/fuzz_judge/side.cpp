#include "judge.hpp"

#include <array>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <ext/stdio_sync_filebuf.h>
#include <iostream>
#include <link.h>
#include <pthread.h>
#include <sys/time.h>
#include <utility>

namespace pest::judge {
namespace {

constexpr double tick_seconds = 0.004;
constexpr std::size_t most_output = std::size_t{16} << 20U;

// Of the call that is running.
Side::Answer* current = nullptr;
Side::Deadline current_deadline;
volatile std::sig_atomic_t ticks = 0;
sigjmp_buf way_out;

std::array<struct sigaction, NSIG> earlier_handlers;
bool clock_running = false;

[[noreturn]] void end_call(__pest_ending how) { siglongjmp(way_out, how); }

void on_crash(int signal) {
    if (current != nullptr)
        end_call(__pest_crashed);
    sigaction(signal, &earlier_handlers[signal], nullptr);
    raise(signal);
}

// The first tick may come at once, so it does not count.
void on_tick(int) {
    if (current == nullptr)
        return;
    const double seconds = ticks * tick_seconds;
    ticks = ticks + 1;
    if (seconds > current_deadline.limit)
        end_call(__pest_hung);
    if (current_deadline.slow != nullptr && seconds > current_deadline.patience)
        std::exchange(current_deadline.slow, nullptr)();
}

// What the libraries hand over is the judge's to keep, so it must not be allocated in their heap.
void append_outside(std::string& text, std::string_view more) {
    heap::leave();
    text.append(more);
    heap::enter();
}

ssize_t capture(void*, const char* bytes, std::size_t size) {
    if (current != nullptr && current->output.size() < most_output)
        append_outside(current->output, {bytes, size});
    return static_cast<ssize_t>(size);
}

// After the fuzzer has set up its own handlers, so that ours come first.
bool take_over_process() {
    static std::array<char, 1U << 16U> stack;
    const stack_t alternate{stack.data(), 0, stack.size()};
    sigaltstack(&alternate, nullptr);
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF}) {
        struct sigaction action{};
        action.sa_handler = signal == SIGPROF ? on_tick : on_crash;
        action.sa_flags = SA_ONSTACK | SA_NODEFER | SA_RESTART;
        sigaction(signal, &action, &earlier_handlers[signal]);
    }
    stdout = fopencookie(nullptr, "w", {nullptr, capture, nullptr, nullptr});
    setvbuf(stdout, nullptr, _IONBF, 0);
    std::cout.rdbuf(new __gnu_cxx::stdio_sync_filebuf<char>(stdout));
    pthread_atfork(nullptr, nullptr, [] { clock_running = false; });
    return true;
}

void start_clock() {
    [[maybe_unused]] static const bool taken_over = take_over_process();
    const timeval tick{0, static_cast<suseconds_t>(tick_seconds * 1e6)};
    const itimerval every{tick, tick};
    setitimer(ITIMER_PROF, &every, nullptr);
    clock_running = true;
}

__pest_result run_guarded(Side::Entry entry, std::string& argument) {
    if (const int how = sigsetjmp(way_out, 0); how != 0)
        return __pest_make(0, how);
    try {
        return entry(argument.data(), argument.size());
    } catch (...) {
        return __pest_make(0, __pest_crashed);
    }
}

} // namespace

Side::Side(const char* file) {
    heap::enter();
    library_ = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    heap::leave();
    if (library_ == nullptr) {
        std::fprintf(stderr, "%s\n", dlerror());
        std::exit(1);
    }
    const std::string_view allocated = heap::keep();
    saved_.push_back({const_cast<char*>(allocated.data()), std::string(allocated)});

    // The libraries are linked without RELRO, so each writable segment stays writable.
    link_map* map = nullptr;
    dlinfo(library_, RTLD_DI_LINKMAP, static_cast<void*>(&map));
    const auto* header = reinterpret_cast<const ElfW(Ehdr)*>(map->l_addr);
    const auto* segments = reinterpret_cast<const ElfW(Phdr)*>(map->l_addr + header->e_phoff);
    for (const auto* segment = segments; segment != segments + header->e_phnum; ++segment) {
        char* place = reinterpret_cast<char*>(map->l_addr + segment->p_vaddr);
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W) != 0)
            saved_.push_back({place, std::string(place, segment->p_memsz)});
        if (segment->p_type == PT_TLS)
            thread_locals_.assign(place, segment->p_filesz).resize(segment->p_memsz);
    }
}

void* Side::symbol(const char* name) const { return dlsym(library_, name); }

void Side::call(Entry entry, std::string_view argument, Deadline deadline, Answer& answer) {
    if (!clock_running)
        start_clock();
    heap::reset();
    for (const Saved& saved : saved_)
        saved.bytes.copy(saved.place, saved.bytes.size());
    if (char* block = nullptr; !thread_locals_.empty() &&
                               dlinfo(library_, RTLD_DI_TLS_DATA, static_cast<void*>(&block)) == 0 &&
                               block != nullptr)
        thread_locals_.copy(block, thread_locals_.size());
    static std::string copy; // ends with a NUL, and is the library's to change
    copy = argument;
    answer.text.clear();
    answer.output.clear();

    current_deadline = deadline;
    ticks = 0;
    current = &answer;
    heap::enter();
    answer.result = run_guarded(entry, copy);
    heap::leave();
    current = nullptr;
}

double Side::last_call_seconds() { return ticks > 1 ? ticks * tick_seconds : 0; }

} // namespace pest::judge

extern "C" __pest_result __pest_return_text(const char* text, unsigned long size) {
    pest::judge::append_outside(pest::judge::current->text, {text, size});
    return __pest_make(size, __pest_text);
}

extern "C" [[noreturn]] void __wrap_exit(int) { pest::judge::end_call(__pest_exited); }
extern "C" [[noreturn, gnu::alias("__wrap_exit")]] void __wrap__exit(int);
extern "C" [[noreturn, gnu::alias("__wrap_exit")]] void __wrap__Exit(int);
