#include "runtime/worker/process.hpp"

#include "runtime/worker/heap.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <span>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

// libstdc++'s, by their link names, since a C subject does not load it.
#pragma GCC visibility push(default)
extern "C" {
[[gnu::weak]] bool pest_sync_with_stdio(bool) asm("_ZNSt8ios_base15sync_with_stdioEb");
[[gnu::weak]] void pest_flush_stream(void*) asm("_ZNSo5flushEv");
[[gnu::weak]] extern char pest_cout[] asm("_ZSt4cout");
}
#pragma GCC visibility pop

namespace pest::worker {

Process process;

namespace {

using Main = int (*)(int, char**, char**);
using Start = int (*)(Main, int, char**, void (*)(), void (*)(), void (*)(), void*);

Start start_of_libc = nullptr;
Main main_of_subject = nullptr;
pthread_t first_thread;
std::span<void (*)()> finalisers;

int find_finalisers(dl_phdr_info* program, std::size_t, void*) {
    void (**first)() = nullptr;
    std::size_t bytes = 0;
    for (const Elf64_Phdr& segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
        auto* entry = reinterpret_cast<const Elf64_Dyn*>(segment.p_vaddr);
        for (; segment.p_type == PT_DYNAMIC && entry->d_tag != DT_NULL; ++entry) {
            if (entry->d_tag == DT_FINI_ARRAY)
                first = reinterpret_cast<void (**)()>(entry->d_un.d_ptr);
            if (entry->d_tag == DT_FINI_ARRAYSZ)
                bytes = entry->d_un.d_val;
        }
    }
    finalisers = {first, bytes / sizeof(void*)};
    return 1; // the program comes first
}

// In place of the loader's, which would also finalise libraries that later cells need.
void run_finalisers() {
    std::for_each(finalisers.rbegin(), finalisers.rend(), [](void (*finalise)()) { finalise(); });
}

void* map_shared(std::uintptr_t address, std::size_t size, int protection, int file, std::size_t offset) {
    const int flags = MAP_SHARED | MAP_NORESERVE | (address != 0 ? MAP_FIXED_NOREPLACE : 0) |
                      (file < 0 ? MAP_ANONYMOUS : 0);
    const long mapped = kernel(SYS_mmap, address, size, protection, flags, file, offset);
    if (mapped < 0)
        give_up("cannot map shared memory", mapped);
    return reinterpret_cast<void*>(mapped);
}

void map_memory() {
    constexpr int writable = PROT_READ | PROT_WRITE;
    constexpr std::size_t probes = offsetof(ExchangeFile, probe_area);
    process.exchange = static_cast<ExchangeFile*>(map_shared(0, probes, writable, exchange_descriptor, 0));
    process.settings = process.exchange->settings;
    map_shared(reinterpret_cast<std::uintptr_t>(&live()), page_bytes, writable, exchange_descriptor, 0);
    map_shared(reinterpret_cast<std::uintptr_t>(__PEST_PROBE_AREA), __PEST_PROBE_AREA_BYTES, writable,
               exchange_descriptor, probes);
    process.batch = static_cast<BatchFile*>(map_shared(0, sizeof(BatchFile), PROT_READ, batch_descriptor, 0));
    process.capture = static_cast<Capture*>(map_shared(0, sizeof(Capture), writable, -1, 0));
    kernel(SYS_close_range, batch_descriptor, exchange_descriptor, 0);
    if (!process.settings.sanitized)
        process.stack_top =
            map_pages(stack_address, stack_bytes + page_bytes, writable) + stack_bytes + shallow_stack_bytes;
}

// The same for every subject, and in memory that is reset.
void settle_environment() {
    static constexpr const char* entries[] = {"LC_ALL=C", "TZ=UTC0"};
    environ = static_cast<char**>(std::calloc(std::size(entries) + 1, sizeof(char*)));
    std::transform(std::begin(entries), std::end(entries), environ, strdup);
    program_invocation_name = program_invocation_short_name = strdup("program");
    tzset();
    errno = 0;
}

} // namespace

void give_up(const char* what, long error) {
    if (process.exchange != nullptr)
        std::snprintf(process.exchange->failure, sizeof process.exchange->failure, "%s%s%s", what,
                      error != 0 ? ": " : "", error != 0 ? strerrordesc_np(static_cast<int>(-error)) : "");
    kernel(SYS_exit_group, 70);
    __builtin_unreachable();
}

char* map_pages(std::uintptr_t address, std::size_t size, int protection) {
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address != 0 ? MAP_FIXED_NOREPLACE : 0);
    const long mapped = kernel(SYS_mmap, address, size, protection, flags, -1, 0);
    if (mapped < 0)
        give_up("cannot map memory", mapped);
    return reinterpret_cast<char*>(mapped);
}

void protect_pages(const char* begin, const char* end, int protection) {
    if (const long error = kernel(SYS_mprotect, begin, end - begin, protection))
        give_up("cannot protect memory", error);
}

void handle_crash_signals(Handler handler) {
    constexpr std::size_t size = std::size_t{1} << 18U;
    const stack_t stack{map_pages(0, size, PROT_READ | PROT_WRITE), 0, size};
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_sigaction = handler;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER; // handlers leave by a jump, with no mask to undo
    for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGSYS})
        sigaction(signal, &action, nullptr);
}

void end_by_signal(int signal) {
    if (signal != SIGABRT && signal != SIGSYS && __pest_probe_fault != nullptr)
        __pest_probe_fault();
    end_cell(__pest_crashed, signal);
}

void end_cell(unsigned long ending, unsigned long bits) {
    if (!process.forked && pest_worker_stack == nullptr)
        give_up("the worker or a probe crashed outside the subject");
    if (!process.forked)
        pest_leave(bits, ending);
    const bool failed_to_start = process.exchange->phase == Phase::initialising;
    process.capture->result =
        failed_to_start ? __pest_result{0, __pest_crashed} : __pest_result{bits, ending};
    if (__pest_probe_end != nullptr && process.probing)
        __pest_probe_end();
    kernel(SYS_exit_group, 0);
    __builtin_unreachable();
}

__pest_result run_initialisers(char*, unsigned long) {
    char* arguments[] = {program_invocation_name, nullptr};
    const Main stop_at_main = [](int, char**, char**) -> int { pest_leave(0, __pest_nothing); };
    start_of_libc(stop_at_main, 1, arguments, nullptr, nullptr, nullptr, nullptr);
    __builtin_unreachable();
}

__pest_result run_main(char* input, unsigned long) {
    const char* at = input;
    const std::uint32_t count = take_count(at);
    take_count(at);
    // The environment follows the arguments, as the kernel lays them out.
    auto** arguments = static_cast<const char**>(alloca((count + 5) * sizeof(char*)));
    arguments[0] = program_invocation_name;
    for (std::uint32_t index = 1; index <= count; ++index)
        arguments[index] = take_sized(at).data();
    arguments[count + 1] = nullptr;
    std::copy_n(environ, 3, arguments + count + 2);
    start_of_libc(main_of_subject, static_cast<int>(count + 1), const_cast<char**>(arguments), nullptr,
                  nullptr, run_finalisers, nullptr);
    __builtin_unreachable();
}

__pest_result flush_output(char*, unsigned long) {
    if (pest_sync_with_stdio != nullptr && !pest_sync_with_stdio(true))
        pest_flush_stream(pest_cout);
    if (stdout->_IO_write_ptr != stdout->_IO_write_base || stdout->_mode > 0)
        fflush_unlocked(stdout);
    return {0, __pest_nothing};
}

__pest_result initialise() {
    const std::int64_t steps_left = live().steps_left;
    const Phase phase = process.exchange->phase;
    live().steps_left = static_cast<std::int64_t>(process.settings.oracle_steps);
    process.exchange->phase = Phase::initialising;
    __pest_result result = pest_enter(nullptr, 0, run_initialisers, process.stack_top);
    if (returned(result))
        result = pest_enter(nullptr, 0, flush_output, process.stack_top);
    process.exchange->phase = phase;
    live().steps_left = steps_left;
    return returned(result) || result.__pest_how == __pest_deferred ? result
                                                                    : __pest_result{0, __pest_crashed};
}

} // namespace pest::worker

using namespace pest::worker;

#pragma GCC visibility push(default)
extern "C" {

[[noreturn]] void __pest_out_of_steps() { end_cell(__pest_hung); }

__pest_result __pest_return_text(const char* text, unsigned long size) {
    if (size > process.settings.output_bytes)
        end_cell(__pest_limited);
    std::memcpy(process.capture->text, text, size);
    return {size, __pest_text};
}

// Stands in for the main that a function's subject lacks.
int pest_no_main() asm("main");
int pest_no_main() { give_up("the program has no main"); }

// The C library would go back to the caller of main, which only a whole program has.
void pthread_exit(void* result) {
    if (!process.settings.whole_program && pthread_self() == first_thread)
        end_cell(__pest_exited);
    reinterpret_cast<void (*)(void*)>(dlsym(RTLD_NEXT, "pthread_exit"))(result);
    __builtin_unreachable();
}

[[noreturn]] void thrd_exit(int result) {
    pthread_exit(reinterpret_cast<void*>(static_cast<std::intptr_t>(result)));
}

// The subject's start-up code calls this in place of the C library's, before any of its initialisers.
[[noreturn]] int __libc_start_main(Main main, int, char**, void (*)(), void (*)(), void (*)(), void*) {
    main_of_subject = main;
    first_thread = pthread_self();
    start_of_libc = reinterpret_cast<Start>(dlsym(RTLD_NEXT, "__libc_start_main"));
    map_memory();
    limit_heap(process.settings.heap_bytes);
    dl_iterate_phdr(find_finalisers, nullptr);
    settle_environment();
    if (process.settings.forking)
        serve_by_forking();
    serve_in_place();
}
}
#pragma GCC visibility pop
