// The worker's state and the ways into and out of the subject, whichever way cells are isolated.
// The worker lives in the subject's process, so it uses only those library functions that keep no state.
#pragma once

#include "runtime/worker/machine.hpp"

#include <csignal>

namespace pest::worker {

// What the running cell has returned and printed. A forked cell shares it with its parent.
struct Capture {
    __pest_result result;
    std::size_t output_size;
    char text[gibibyte];
    char output[gibibyte];
};

struct Process {
    Settings settings;
    ExchangeFile* exchange = nullptr;
    const BatchFile* batch = nullptr;
    Capture* capture = nullptr;
    char* stack_top = nullptr; // null under a sanitizer, which must know the stack
    bool forked = false;       // this is a cell's own process
    bool probing = false;      // and its probes have begun
};

extern Process process;

inline LivePage& live() { return *reinterpret_cast<LivePage*>(__PEST_STEPS_ADDRESS & ~(page_bytes - 1)); }

inline constexpr std::size_t input_zone_bytes = __PEST_INPUT_BYTES;
inline constexpr std::size_t stack_bytes = __PEST_STACK_BYTES;
// The stack starts this far into its last page, so that a shallow subject leaves little to clear.
inline constexpr std::size_t shallow_stack_bytes = 256;

// A failure of the worker itself, which PEST reports as an error.
[[noreturn]] void give_up(const char* what, long error = 0);

// Private zero pages, backed only when touched; at any address if `address` is 0.
char* map_pages(std::uintptr_t address, std::size_t size, int protection);
void protect_pages(const char* begin, const char* end, int protection);

inline char* page_start(const char* at) {
    return reinterpret_cast<char*>(reinterpret_cast<std::uintptr_t>(at) & ~(page_bytes - 1));
}
inline char* page_end(const char* at) { return page_start(at + page_bytes - 1); }

using Handler = void (*)(int, siginfo_t*, void*);
void handle_crash_signals(Handler handler);
[[noreturn]] void end_by_signal(int signal);

// Ends the running cell from inside the subject.
[[noreturn]] void end_cell(unsigned long ending, unsigned long bits = 0);

// Entries for pest_enter.
__pest_result run_initialisers(char*, unsigned long);
__pest_result run_main(char* input, unsigned long); // a whole program's input
__pest_result flush_output(char*, unsigned long);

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
