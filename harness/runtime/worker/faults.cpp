#include "runtime/worker/faults.hpp"

#include "runtime/worker/large_blocks.hpp"
#include "runtime/worker/processes.hpp"
#include "runtime/worker/shadow.hpp"

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <sys/mman.h>

namespace pest::worker {

FaultHooks fault_hooks;

namespace {

using Unwind = int (*)(void*);
Unwind raise_exception = nullptr;
char* stack_at_fault = nullptr;

// A probe that was only trying an access out does not come back from this.
void offer_fault_to_probe(char* stack_pointer) {
    stack_at_fault = stack_pointer;
    if (__pest_probe_fault != nullptr)
        __pest_probe_fault();
}

Reason reason_of_bad_access(const siginfo_t& info) {
    constexpr std::size_t near = 64 * mebibyte;
    const std::uintptr_t address = faulting_address(info.si_addr);
    const auto is_near = [&](std::uintptr_t zone, std::size_t size) {
        return address - (zone - near) < size + 2 * near;
    };
    if (info.si_code == SI_KERNEL) // not an address at all, as an unset pointer is not
        return Reason::bad_address;
    if (address < 16 * page_bytes)
        return Reason::null_pointer;
    if (is_near(stack_address, stack_bytes))
        return address < stack_address ? Reason::stack_overflow : Reason::outside_local;
    if (is_near(input_address, input_bytes))
        return Reason::outside_test;
    if (is_near(heap_address, 32 * gibibyte))
        return Reason::outside_heap;
    if (is_near(large_blocks_address, large_blocks_bytes))
        return was_freed_large_block(address) ? Reason::use_after_free : Reason::outside_heap;
    return Reason::bad_address;
}

Reason reason_of(int signal, const siginfo_t& info, const Interrupted& interrupted) {
    if (signal == SIGABRT)
        return process.cell.abort_reason;
    if (info.si_code <= 0)
        return Reason::signalled;
    if (signal == SIGSEGV || signal == SIGBUS)
        return reason_of_bad_access(info);
    if (signal == SIGFPE)
        return Reason::bad_division;
    return signal == SIGILL ? interrupted.reason_of_trap() : Reason::trap;
}

// Not every kernel says whether a fault was a write. Pages that wait for one can be read, so it was that or a
// jump.
bool may_try_again(char* address, const Interrupted& interrupted) {
    return static_cast<const void*>(address) != interrupted.instruction() &&
           ((fault_hooks.admit_write != nullptr && fault_hooks.admit_write(address)) ||
            commit_large_block(address) || admit_shadow(address));
}

void on_signal(int signal, siginfo_t* info, void* context) {
    const Interrupted interrupted(context);
    if (info->si_code <= 0 && !process.forked) // sent from outside, and no doing of the subject's
        give_up("the worker was sent a signal");
    if (signal == SIGSYS && info->si_code > 0)
        return fault_hooks.answer_call(interrupted);
    if (signal == SIGSEGV && info->si_code > 0 &&
        may_try_again(static_cast<char*>(info->si_addr), interrupted))
        return;
    if (signal != SIGABRT)
        offer_fault_to_probe(interrupted.stack_pointer());
    if (const auto handler = fault_hooks.own_segv_handler.sa_sigaction;
        signal == SIGSEGV &&
        address_of(reinterpret_cast<void*>(handler)) > address_of(reinterpret_cast<void*>(SIG_IGN))) {
        if ((fault_hooks.own_segv_handler.sa_flags & SA_RESETHAND) != 0)
            fault_hooks.own_segv_handler = {};
        return handler(signal, info, context);
    }
    if (process.number != 0) // its parent may expect this
        die_of(signal);
    abandon_frames(interrupted.stack_pointer());
    fail_cell(reason_of(signal, *info, interrupted));
}

[[noreturn]] void abort_for(Reason reason) {
    process.cell.abort_reason = reason;
    std::abort();
}

[[noreturn]] void report_undefined(const char* what, const void* check) {
    struct Place {
        const char* file;
        std::uint32_t line;
        std::uint32_t column;
    };
    const auto& place = *static_cast<const Place*>(check);
    char words[256];
    const int size =
        std::snprintf(words, sizeof words, "%s at %s:%u:%u", what, place.file, place.line, place.column);
    process.capture->effects_size = 0;
    note_effect({.kind = Effect::Kind::text, .text = {words, std::min<std::size_t>(size, sizeof words - 1)}});
    fail_cell(Reason::undefined);
}

} // namespace

void watch_for_faults() {
    constexpr std::size_t size = std::size_t{1} << 18U;
    const stack_t stack{map_pages(0, size, PROT_READ | PROT_WRITE), 0, size};
    sigaltstack(&stack, nullptr);
    struct sigaction action{};
    action.sa_sigaction = on_signal;
    for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT, SIGSYS}) {
        // Handlers leave by a jump, with no mask to undo. A forked cell's own handlers may run within a call.
        const bool own_stack = signal != SIGSYS || !process.settings.forking;
        action.sa_flags = SA_SIGINFO | SA_NODEFER | (own_stack ? SA_ONSTACK : 0);
        sigaction(signal, &action, nullptr);
    }
    if (dlsym(RTLD_NEXT, "_Unwind_RaiseException") != nullptr)
        raise_exception = reinterpret_cast<Unwind>(dlsym(RTLD_NEXT, "_Unwind_RaiseException"));
    else
        dlerror(); // NOLINT(concurrency-mt-unsafe): a C subject has no unwinder, and must not hear of it
}

void fault(Reason reason) {
    offer_fault_to_probe(static_cast<char*>(__builtin_frame_address(0)));
    fail_cell(reason);
}

} // namespace pest::worker

using namespace pest;
using namespace pest::worker;

#pragma GCC visibility push(default)
extern "C" {

void __pest_left_fault() { abandon_frames(stack_at_fault, static_cast<char*>(__builtin_frame_address(0))); }

// The libraries' own would print and allocate first, and standard error is not kept.
[[noreturn]] void __assert_fail(const char*, const char*, unsigned, const char*) noexcept {
    abort_for(Reason::assertion);
}
[[noreturn]] void pest_precondition_fails() asm("_ZSt21__glibcxx_assert_failPKciS0_S0_");
void pest_precondition_fails() { abort_for(Reason::precondition); }

// The C++ library throws from code that has no checks, and so does not clear the frames that it leaves.
int _Unwind_RaiseException(void* exception) {
    abandon_frames(static_cast<char*>(__builtin_frame_address(0)));
    const auto raise = raise_exception != nullptr
                           ? raise_exception
                           : reinterpret_cast<Unwind>(dlsym(RTLD_NEXT, "_Unwind_RaiseException"));
    const int nothing_catches_it = raise(exception);
    process.cell.abort_reason = Reason::exception;
    return nothing_catches_it;
}

// What UndefinedBehaviorSanitizer's checks call, in a strict build. Each is given its place first.
#define PEST_UNDEFINED(handler, words)                                                                       \
    [[noreturn]] void __ubsan_handle_##handler(const void* check) { report_undefined(words, check); }
PEST_UNDEFINED(add_overflow_abort, "a signed overflow")
PEST_UNDEFINED(sub_overflow_abort, "a signed overflow")
PEST_UNDEFINED(mul_overflow_abort, "a signed overflow")
PEST_UNDEFINED(negate_overflow_abort, "a signed overflow")
PEST_UNDEFINED(divrem_overflow_abort, "a division by zero, or of the least integer by -1")
PEST_UNDEFINED(shift_out_of_bounds_abort, "a shift out of range")
PEST_UNDEFINED(out_of_bounds_abort, "an index outside an array")
PEST_UNDEFINED(float_cast_overflow_abort, "a float too large for its integer")
PEST_UNDEFINED(type_mismatch_v1_abort, "a null or misaligned pointer")
PEST_UNDEFINED(alignment_assumption_abort, "a misaligned pointer")
PEST_UNDEFINED(pointer_overflow_abort, "arithmetic on a null pointer, or that overflows one")
PEST_UNDEFINED(load_invalid_value_abort, "a value that its bool or enum cannot have")
PEST_UNDEFINED(vla_bound_not_positive_abort, "an array with no elements")
PEST_UNDEFINED(nonnull_arg_abort, "a null argument")
PEST_UNDEFINED(nonnull_return_v1_abort, "a null result")
PEST_UNDEFINED(invalid_builtin_abort, "a bad argument of a built-in function")
PEST_UNDEFINED(missing_return, "a missing return")
PEST_UNDEFINED(builtin_unreachable, "code that was declared unreachable")
}
#pragma GCC visibility pop
