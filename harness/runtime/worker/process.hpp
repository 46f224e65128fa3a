// The worker's state and the ways into and out of the subject, whichever way cells are isolated.
// The worker lives in the subject's process, so it uses only those library functions that keep no state.
#pragma once

#include "runtime/judge/repeatable.hpp"
#include "runtime/worker/machine.hpp"

#include <atomic>
#include <sys/mman.h>

namespace pest::worker {

// What the running cell has returned, printed and written. A forked cell shares it with its parent.
struct Capture {
    static constexpr std::size_t most_processes = 256;

    std::uint32_t output_size;
    std::uint32_t effects_size;
    Reason refusal;
    char* text; // each as long as the limit on output
    char* output;
    char* effects;

    // Only for a forked cell.
    __pest_result result;
    bool wrote_files;
    std::atomic<std::uint32_t> process_count;
    int processes[most_processes];
};

// What a cell starts with besides its memory.
struct CellState {
    std::uint32_t failed_reads = 0;
    Reason abort_reason = Reason::aborted;
    bool main_returned = false;
    const void* returned_text = nullptr; // where it was in the subject's memory
};

struct Process {
    Exchange* exchange = nullptr;
    const char* batch = nullptr;
    Capture* capture = nullptr;
    char* stack_top = nullptr;
    std::string_view test; // of the running cell, in the batch
    CellState cell;
    bool checked = false;      // the subject was built with memory checks
    bool forked = false;       // this is a cell's own process, or one that the cell started
    bool probing = false;      // and its probes have begun
    bool shared_start = false; // the initialisers are running, once for every cell
    std::uint32_t number = 0;  // among the cell's processes
    std::uint32_t parent = 0;
    Settings settings;
};

extern Process process;

inline LivePage& live() { return *reinterpret_cast<LivePage*>(steps_address & ~(page_bytes - 1)); }

// As an integer it is negative and odd, as a float it is huge, and as a pointer it points nowhere.
inline constexpr unsigned char unset_byte = 0xfd;
void fill_unset_memory_with(unsigned char byte);

// The stack starts this far into its last page, so that a shallow subject leaves little to clear.
inline constexpr std::size_t shallow_stack_bytes = 256;

// Maps what the worker shares with PEST, unless that is done. Libraries allocate before the worker starts.
void attach();

// A failure of the worker itself, which PEST reports as an error.
[[noreturn]] void give_up(const char* what, long error = 0);

inline constexpr int writable = PROT_READ | PROT_WRITE;

// Private zero pages, backed only when touched; at any address if `address` is 0. Returns -errno on failure.
long try_to_map_pages(std::uintptr_t address, std::size_t size, int protection);
char* map_pages(std::uintptr_t address, std::size_t size, int protection);
void protect_pages(const char* begin, const char* end, int protection);

inline std::uintptr_t address_of(const void* at) { return reinterpret_cast<std::uintptr_t>(at); }
inline std::uintptr_t round_up(std::uintptr_t size, std::size_t unit) {
    return (size + unit - 1) & ~(unit - 1);
}
inline char* page_start(const void* at) {
    return reinterpret_cast<char*>(address_of(at) & ~(page_bytes - 1));
}
inline char* page_end(const void* at) {
    return reinterpret_cast<char*>(round_up(address_of(at), page_bytes));
}

// Each ends the running cell from inside the subject.
[[noreturn]] void end_cell(__pest_result result);
[[noreturn]] inline void fail_cell(Reason reason) { end_cell(judge::failure(reason)); }
[[noreturn]] inline void defer_cell() { end_cell({0, __pest_deferred}); }
[[noreturn]] void exit_cell(int status);

// Adds to the running cell's answer. False if there is no room.
bool note_effect(const Effect& effect);

// Entries for pest_enter.
__pest_result run_main(char* input, unsigned long); // a whole program's input
__pest_result finish_call(char*, unsigned long);    // after a function has returned

// Runs the initialisers on a budget of their own, and leaves the cell's as it was.
__pest_result initialise();

inline bool returned(__pest_result result) { return result.__pest_how <= __pest_refused; }

[[noreturn]] void serve_in_place();
[[noreturn]] void serve_by_forking();

} // namespace pest::worker

#pragma weak __pest_call
#pragma weak __pest_verify
#pragma weak __pest_probe_begin
#pragma weak __pest_probe_end
#pragma weak __pest_probe_fault
