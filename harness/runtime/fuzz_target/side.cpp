#include "side.hpp"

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
#include <unistd.h>
#include <utility>

namespace fuzzer {
[[gnu::weak]] extern bool RunningUserCallback; // AFL++ has no such variable
}

namespace pest::fuzz {
namespace {

constexpr double tick_seconds = 0.004;
constexpr std::size_t most_output = std::size_t{16} << 20U;

// Of the call that is running.
judge::SavedResult* current = nullptr;
std::string_view current_argument;
bool memory_fault = false;
Side::Deadline current_deadline;
volatile std::sig_atomic_t ticks = 0;
sigjmp_buf way_out;

std::array<struct sigaction, NSIG> earlier_handlers;
bool clock_running = false;

[[noreturn]] void end_call(Reason reason) { siglongjmp(way_out, static_cast<int>(reason)); }

void on_crash(int signal) {
    if (current != nullptr)
        end_call(Reason::signalled);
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
        end_call(Reason::clock);
    if (current_deadline.give_up != nullptr && seconds > current_deadline.patience &&
        std::exchange(current_deadline.give_up, nullptr)())
        end_call(Reason::clock);
}

// What the libraries hand over is the judge's to keep, so it must not be allocated in their heap.
template <class Work> void outside_arena(Work work) {
    arena::leave();
    work();
    arena::enter();
}

ssize_t capture(void*, const char* bytes, std::size_t size) {
    if (current != nullptr && current->output.size() < most_output)
        outside_arena([&] { current->output.append(bytes, size); });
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

__pest_result run_guarded(Side::Entry entry, char* argument, std::size_t size) {
    if (const int reason = sigsetjmp(way_out, 0); reason != 0)
        return judge::failure(static_cast<Reason>(reason));
    try {
        return entry(argument, size);
    } catch (...) {
        return judge::failure(Reason::exception);
    }
}

std::string library_path(const char* variable, const char* name) {
    if (const char* path = std::getenv(variable))
        return path;
    std::array<char, 4096> self{};
    const std::string program(self.data(),
                              std::max<ssize_t>(readlink("/proc/self/exe", self.data(), self.size()), 0));
    return program.substr(0, program.rfind('/') + 1) + name;
}

// AddressSanitizer's memcpy would object to the red zones between a library's globals.
void copy_memory(char* to, const char* from, std::size_t size) {
    static const auto plain_copy = reinterpret_cast<decltype(&std::memcpy)>(
        dlsym(dlopen("libc.so.6", RTLD_NOW | RTLD_NOLOAD), "memcpy"));
    plain_copy(to, from, size);
}

} // namespace

void let_fuzzer_listen(bool listen) {
    if (&fuzzer::RunningUserCallback != nullptr)
        fuzzer::RunningUserCallback = listen;
}

Side::Side(const char* variable, const char* name) {
    const std::string file = library_path(variable, name);
    arena::enter(true);
    library_ = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    arena::leave();
    if (library_ == nullptr) {
        std::fprintf(stderr, "%s\n", dlerror());
        std::exit(1);
    }
    const std::string_view allocated = arena::keep();
    saved_.push_back({const_cast<char*>(allocated.data()), std::string(allocated)});

    // The libraries are linked without RELRO, so each writable segment stays writable.
    link_map* map = nullptr;
    dlinfo(library_, RTLD_DI_LINKMAP, static_cast<void*>(&map));
    const auto* header = reinterpret_cast<const ElfW(Ehdr)*>(map->l_addr);
    const auto* segments = reinterpret_cast<const ElfW(Phdr)*>(map->l_addr + header->e_phoff);
    for (const auto* segment = segments; segment != segments + header->e_phnum; ++segment) {
        char* place = reinterpret_cast<char*>(map->l_addr + segment->p_vaddr);
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W) != 0)
            copy_memory(saved_.emplace_back(place, std::string(segment->p_memsz, '\0')).bytes.data(), place,
                        segment->p_memsz);
        if (segment->p_type == PT_TLS)
            thread_locals_.assign(place, segment->p_filesz).resize(segment->p_memsz);
    }
}

Side::Entry Side::entry(const char* name) const { return reinterpret_cast<Entry>(dlsym(library_, name)); }

void Side::call(Entry entry, std::string_view argument, bool sized, Deadline deadline,
                judge::SavedResult& result) {
    if (!clock_running)
        start_clock();
    arena::reset();
    for (const Saved& saved : saved_)
        copy_memory(saved.place, saved.bytes.data(), saved.bytes.size());
    if (char* block = nullptr; !thread_locals_.empty() &&
                               dlinfo(library_, RTLD_DI_TLS_DATA, static_cast<void*>(&block)) == 0 &&
                               block != nullptr)
        thread_locals_.copy(block, thread_locals_.size());
    result.text.clear();
    result.output.clear();
    result.effects.clear();

    current_deadline = deadline;
    current_argument = argument;
    memory_fault = false;
    ticks = 0;
    current = &result;
    arena::enter();
    // A block of its own, which is the library's to change, and has an end for AddressSanitizer to guard.
    auto* const copy = static_cast<char*>(__wrap_calloc(argument.size() + (sized ? 0 : 1), 1));
    argument.copy(copy, argument.size());
    result.value = run_guarded(entry, copy, argument.size());
    arena::leave();
    current = nullptr;
    if (memory_fault)
        result.value = judge::failure(Reason::bad_address);
}

double Side::last_call_seconds() { return ticks > 1 ? ticks * tick_seconds : 0; }

} // namespace pest::fuzz

using namespace pest::fuzz;

extern "C" __pest_result __pest_return_text(const char* text, unsigned long size) {
    outside_arena([&] { current->text.assign(text, size); });
    return __pest_make(size, __pest_text);
}

extern "C" void __pest_note(const char* name, __pest_result value, const char* text) {
    outside_arena([&] { current->note(pest::judge::effect_of(name, value, text)); });
}

extern "C" void __pest_note_test(const char* name, const char* bytes, unsigned long size) {
    if (std::string_view(bytes, size) != current_argument)
        __pest_note(name, __pest_make(size, __pest_text), bytes);
}

// AddressSanitizer reports and carries on, since a fault of the oracle's only makes an input invalid.
extern "C" void __asan_on_error() { memory_fault = true; }
extern "C" const char* __asan_default_options() {
    return "halt_on_error=0:suppress_equal_pcs=0:detect_leaks=0:allow_user_segv_handler=1:allocator_may_"
           "return_null=1:"
           "max_malloc_fill_size=268435456:malloc_fill_byte=253";
}

extern "C" [[noreturn]] void __wrap_exit(int) { end_call(pest::Reason::exited); }
extern "C" [[noreturn, gnu::alias("__wrap_exit")]] void __wrap__exit(int);
extern "C" [[noreturn, gnu::alias("__wrap_exit")]] void __wrap__Exit(int);
