// Gives each cell a process of its own, with real descriptors, and real files in a scratch folder.
#include "runtime/worker/cells.hpp"
#include "runtime/worker/filter.hpp"
#include "runtime/worker/heap.hpp"

#include <climits>
#include <cstdio>
#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace pest::worker {
namespace {

constexpr unsigned long no_ending = ~0UL;
constexpr std::size_t scratch_file_bytes = std::size_t{16} << 20U; // on top of the output limit

FloatingPointState fresh_floating_point; // judging a cell sets flags

long must(long result, const char* what) {
    if (result < 0)
        give_up(what, result);
    return result;
}

void write_all(long file, std::string_view bytes) {
    if (kernel(SYS_pwrite64, file, bytes.data(), bytes.size(), 0) != std::ssize(bytes))
        give_up("cannot write a test's input");
}

// Names may start with ../, so the working folder is as deep in the scratch folder as they need.
void place_files(const char* files, std::uint32_t count) {
    std::size_t depth = 0;
    const char* at = files;
    for (std::uint32_t index = 0; index < count; ++index, take_sized(at)) {
        const std::string_view name = take_sized(at);
        std::size_t steps_up = 0;
        for (std::size_t up = name.find("../"); up != name.npos; up = name.find("../", up + 1))
            ++steps_up;
        depth = std::max(depth, steps_up);
    }
    for (; depth > 0; --depth) {
        kernel(SYS_mkdir, "work", 0700);
        must(kernel(SYS_chdir, "work"), "cannot make a working folder");
    }
    for (std::uint32_t index = 0; index < count; ++index) {
        const std::string_view name = take_sized(files);
        const char* const path = name.data(); // a Sized ends with a NUL
        char folder[PATH_MAX] = {};
        for (std::size_t end = 0; end < std::min(name.size(), sizeof folder - 1);
             folder[end] = name[end], ++end)
            if (name[end] == '/')
                kernel(SYS_mkdir, folder, 0700);
        const long file =
            must(kernel(SYS_open, path, O_WRONLY | O_CREAT | O_TRUNC, 0600), "cannot make a test's file");
        write_all(file, take_sized(files));
        kernel(SYS_close, file);
    }
}

void open_real_streams(long output, const char* program_input) {
    const long input = must(kernel(SYS_memfd_create, "input", 0), "cannot make standard input");
    if (program_input != nullptr) {
        std::uint32_t arguments = take_count(program_input);
        const std::uint32_t files = take_count(program_input);
        while (arguments-- > 0)
            take_sized(program_input);
        write_all(input, take_sized(program_input));
        place_files(program_input, files);
    }
    kernel(SYS_dup2, input, 0);
    kernel(SYS_dup2, output, 1);
    kernel(SYS_close_range, 3, ~0U, 0);
}

void limit_resource(int resource, std::size_t bytes) {
    const rlimit limit{bytes, bytes};
    kernel(SYS_setrlimit, resource, &limit);
}

[[noreturn]] void run_forked(Entry entry, std::string_view input, long output) {
    const Settings& settings = process.settings;
    process.forked = true;
    fresh_floating_point.restore();
    open_real_streams(output, entry == nullptr ? input.data() : nullptr);
    limit_resource(RLIMIT_FSIZE, settings.output_bytes + scratch_file_bytes);
    if (!settings.sanitized) // for memory that does not come from malloc
        limit_resource(RLIMIT_DATA, heap_zone.end() - heap_zone.begin() + input_zone_bytes + 4 * gibibyte);
    confine_to_this_process();

    // Under a sanitizer the copy is a block of exactly the test's size, so that a read past it is seen.
    const std::size_t terminator = settings.sized_input && entry == __pest_call ? 0 : 1;
    auto* const copy = settings.sanitized ? static_cast<char*>(std::calloc(input.size() + terminator, 1))
                                          : reinterpret_cast<char*>(input_address);
    std::copy(input.begin(), input.end(), copy);

    if (entry != nullptr && !settings.initialise_per_cell && !settings.whole_program) {
        const __pest_cell_state cell = live().cell;
        live().cell = {.index = cell.index};
        initialise();
        live().cell = cell;
        if (!settings.sanitized)
            kernel(SYS_madvise, stack_address, stack_bytes + page_bytes, MADV_DONTNEED);
    }
    if (!settings.sanitized) {
        start_cell_heap();
        heap_zone.use_all();
    }
    process.probing = entry == nullptr || entry != __pest_verify;
    if (__pest_probe_begin != nullptr && process.probing)
        __pest_probe_begin();
    if (entry != nullptr && (settings.initialise_per_cell || settings.whole_program))
        initialise();
    const __pest_result result =
        pest_enter(copy, input.size(), entry != nullptr ? entry : run_main, process.stack_top);
    pest_enter(nullptr, 0, flush_output, process.stack_top);
    end_cell(result.__pest_how, result.__pest_bits);
}

// Not the C library's fork, whose handlers and locks would leave traces for later cells.
template <class Work> int in_child(const Work& work) {
    const long child = must(kernel(SYS_clone, SIGCHLD, 0, 0, 0, 0), "cannot fork");
    if (child == 0)
        work();
    int status = 0;
    rusage usage{};
    must(kernel(SYS_wait4, child, &status, 0, &usage), "cannot wait for a cell");
    for (const timeval& time : {usage.ru_utime, usage.ru_stime})
        process.exchange->forked_cpu_seconds += static_cast<double>(time.tv_sec) + time.tv_usec * 1e-6;
    if (process.exchange->failure[0] != '\0')
        kernel(SYS_exit_group, 70);
    return status;
}

void empty_scratch_folder() {
    const long folder = must(kernel(SYS_open, ".", O_RDONLY | O_DIRECTORY), "cannot read the scratch folder");
    constexpr long dot_entries_bytes = 48;
    char entries[1024];
    const long bytes = kernel(SYS_getdents64, folder, entries, sizeof entries);
    kernel(SYS_close, folder);
    if (bytes <= dot_entries_bytes)
        return;
    in_child([] {
        const auto remove_entry = [](const char* path, const struct stat*, int, FTW* place) {
            return place->level == 0 ? 0 : remove(path);
        };
        if (nftw(".", remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0)
            give_up("cannot empty the scratch folder");
        kernel(SYS_exit_group, 0);
    });
}

struct Forking {
    static constexpr Verdict wanted = deferred;

    static __pest_result run(Entry entry, std::string_view input) {
        Capture& capture = *process.capture;
        const Phase phase = process.exchange->phase;
        const long output = must(kernel(SYS_memfd_create, "output", 0), "cannot make standard output");
        capture.result = {0, no_ending};
        const int status = in_child([&] { run_forked(entry, input, output); });
        const bool failed_to_start = process.exchange->phase == Phase::initialising;
        process.exchange->phase = phase;
        process.exchange->forked_cells += phase == Phase::testing ? 1 : 0;

        const std::size_t limit = process.settings.output_bytes;
        const std::size_t printed =
            must(kernel(SYS_lseek, output, 0, SEEK_END), "cannot read standard output");
        capture.output_size = must(kernel(SYS_pread64, output, capture.output, std::min(printed, limit), 0),
                                   "cannot read standard output");
        kernel(SYS_close, output);
        empty_scratch_folder();

        if (failed_to_start)
            return {0, __pest_crashed};
        if (printed > limit || (WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ))
            return {0, __pest_limited};
        if (capture.result.__pest_how != no_ending)
            return capture.result;
        if (WIFSIGNALED(status))
            return {static_cast<unsigned long>(WTERMSIG(status)), __pest_crashed};
        return {static_cast<unsigned long>(WEXITSTATUS(status)), __pest_exited};
    }

    static bool sweep() { return true; }
};

// A signal that ends a process may have come from outside, as when a batch system stops a job. The subject's
// own doing would happen again.
struct PatientForking : Forking {
    static __pest_result run(Entry entry, std::string_view input) {
        const std::int64_t budget = live().steps_left;
        const __pest_result result = Forking::run(entry, input);
        const unsigned long signal = result.__pest_how == __pest_crashed ? result.__pest_bits : 0;
        if (signal != SIGKILL && signal != SIGTERM && signal != SIGHUP && signal != SIGINT)
            return result;
        live().steps_left = budget;
        return Forking::run(entry, input);
    }
};

} // namespace

void serve_by_forking() {
    fresh_floating_point.save();
    if (!process.settings.sanitized) {
        map_pages(input_address, input_zone_bytes, PROT_READ | PROT_WRITE);
        heap_zone.use_all();
        handle_crash_signals([](int signal, siginfo_t*, void*) {
            if (!process.forked)
                give_up("the worker crashed");
            end_by_signal(signal);
        });
        if (__pest_probe_end != nullptr)
            divert_exit();
    }
    PatientForking isolation;
    CellLoop(isolation).serve();
}

} // namespace pest::worker
