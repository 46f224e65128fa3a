// What became of a subject on a test, and why.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace pest {

// `invalid` marks the cells of an invalid test, and `skipped` those left out after a first kill. A cell is
// `unjudged` if it fails after PEST has refused it something.
enum class Verdict : std::uint8_t { pass, invalid, skipped, unjudged, wrong, crash, hang, limit, exit };

constexpr bool kills(Verdict verdict) { return verdict >= Verdict::wrong; }

constexpr bool has_reason(Verdict verdict) { return verdict >= Verdict::unjudged; }

constexpr std::string_view name_of(Verdict verdict) {
    constexpr std::array<std::string_view, 9> names{"pass",  "invalid", "skipped", "unjudged", "wrong",
                                                    "crash", "hang",    "limit",   "exit"};
    return names[static_cast<std::size_t>(verdict)];
}

// Each reason with its verdict, and its words, which follow a subject's name.
#define PEST_REASONS(REASON)                                                                                 \
    REASON(none, pass, "")                                                                                   \
    REASON(uses_unset_memory, invalid, "gives an answer that depends on memory that was never set")          \
    REASON(unrepeatable, invalid, "gives another answer when it is run again")                               \
    REASON(refused_program, unjudged, "starts a program, which PEST refuses")                                \
    REASON(refused_socket, unjudged, "opens a socket, which PEST refuses")                                   \
    REASON(refused_file, unjudged, "changes a file outside its working folder, which PEST refuses")          \
    REASON(refused_signal, unjudged, "signals a process that is not its own, which PEST refuses")            \
    REASON(refused_call, unjudged, "makes a system call that PEST refuses")                                  \
    REASON(refused_memory, unjudged, "asks for more address space than this machine's limits leave")         \
    REASON(other_value, wrong, "returns another value")                                                      \
    REASON(other_status, wrong, "exits with another status")                                                 \
    REASON(other_output, wrong, "prints something else")                                                     \
    REASON(other_parameter, wrong, "writes something else through a parameter")                              \
    REASON(other_file, wrong, "leaves other files")                                                          \
    REASON(rejected, wrong, "gives an answer that verify rejects")                                           \
    REASON(input_refused, wrong, "has a get_input that refuses the test")                                    \
    REASON(initialiser, crash, "fails in an initialiser")                                                    \
    REASON(outside_heap, crash, "reaches outside a heap block")                                              \
    REASON(outside_local, crash, "reaches outside a local variable")                                         \
    REASON(outside_global, crash, "reaches outside a global variable")                                       \
    REASON(outside_test, crash, "reaches outside the test's bytes")                                          \
    REASON(use_after_free, crash, "uses a heap block after free or realloc")                                 \
    REASON(out_of_scope, crash, "uses a local variable after its scope")                                     \
    REASON(double_free, crash, "frees a block twice")                                                        \
    REASON(bad_free, crash, "frees what is not a heap block")                                                \
    REASON(leak, crash, "leaks a heap block")                                                                \
    REASON(null_pointer, crash, "uses a null pointer")                                                       \
    REASON(bad_address, crash, "uses a bad address")                                                         \
    REASON(stack_overflow, crash, "overflows the stack")                                                     \
    REASON(bad_index, crash, "uses an index outside an array")                                               \
    REASON(bad_shift, crash, "shifts by too much")                                                           \
    REASON(bad_division, crash, "divides by zero, or the least integer by -1")                               \
    REASON(bad_conversion, crash, "converts a float that is too large for its integer")                      \
    REASON(no_return, crash, "falls off the end of a function that returns a value")                         \
    REASON(undefined, crash, "has undefined behaviour")                                                      \
    REASON(trap, crash, "traps")                                                                             \
    REASON(assertion, crash, "fails an assertion")                                                           \
    REASON(precondition, crash, "breaks a precondition of the C++ library, such as an index's range")        \
    REASON(exception, crash, "lets an exception escape")                                                     \
    REASON(aborted, crash, "aborts")                                                                         \
    REASON(signalled, crash, "is ended by a signal")                                                         \
    REASON(out_of_steps, hang, "takes more steps than its budget")                                           \
    REASON(endless_loop, hang, "is in a loop that cannot end")                                               \
    REASON(endless_reading, hang, "goes on reading when nothing more can be read")                           \
    REASON(sleeps, hang, "sleeps for longer than the limit in seconds")                                      \
    REASON(clock, hang, "was stopped by the clock")                                                          \
    REASON(heap_limit, limit, "uses more heap than the limit")                                               \
    REASON(output_limit, limit, "prints, returns or writes more than the limit")                             \
    REASON(process_limit, limit, "starts more processes than the limit")                                     \
    REASON(exited, exit, "ends the process or its own thread")

enum class Reason : std::uint8_t {
#define PEST_NAME(name, verdict, words) name,
    PEST_REASONS(PEST_NAME)
#undef PEST_NAME
};

struct ReasonEntry {
    Verdict verdict;
    std::string_view words;
};

inline constexpr ReasonEntry reason_entries[] = {
#define PEST_ENTRY(name, verdict, words) {Verdict::verdict, words},
    PEST_REASONS(PEST_ENTRY)
#undef PEST_ENTRY
};

constexpr Verdict verdict_of(Reason reason) {
    return reason_entries[static_cast<std::size_t>(reason)].verdict;
}
constexpr std::string_view words_of(Reason reason) {
    return reason_entries[static_cast<std::size_t>(reason)].words;
}

// Whether one of PEST's own limits, or its sandbox, decided the verdict. Results say where that happened.
constexpr bool decided_by_pest(Reason reason) {
    return verdict_of(reason) == Verdict::unjudged || verdict_of(reason) == Verdict::limit ||
           reason == Reason::clock || reason == Reason::sleeps;
}

// Whether C or C++ leaves undefined what the subject did, or it leaked.
constexpr bool is_unsound(Reason reason) {
    return reason >= Reason::outside_heap && reason <= Reason::undefined;
}

// One run of a subject. Instrumented code reads these through <pest/probe.h>.
struct Cell {
    std::uint32_t test = 0; // in the batch, from 0
    std::uint32_t active = 0;
    std::uint64_t argument = 0;
};

} // namespace pest
