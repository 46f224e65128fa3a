// Where things lie in a subject's address space on x86-64 Linux. The code that is particular to this
// processor is in runtime/worker/machine.cpp, and its system calls in runtime/worker/calls.hpp.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pest::worker {

inline constexpr std::size_t page_bytes = 4096;
inline constexpr std::size_t mebibyte = std::size_t{1} << 20U;
inline constexpr std::size_t gibibyte = std::size_t{1} << 30U;

// __pest_steps, __pest_cell and __pest_unset: in reach of the subject's code, far from its data. They are
// mid-page because the processor confuses a store with a load that has the same offset in its page, and the
// test and the stack lie at the start of theirs.
inline constexpr std::uintptr_t steps_address = 0x7ff00800;
inline constexpr std::uintptr_t cell_address = 0x7ff00808;
inline constexpr std::uintptr_t unset_address = 0x7ff00840;

// AddressSanitizer's own mapping: the byte at (address >> 3) + shadow_offset describes eight bytes.
inline constexpr std::uintptr_t shadow_offset = 0x7fff8000;
inline constexpr std::uintptr_t user_space_end = std::uintptr_t{1} << 47U;

// Each is far from the others and from the worker's own state, with nothing mapped around it.
inline constexpr std::uintptr_t heap_address = 0x2000'0000'0000;
inline constexpr std::uintptr_t stack_address = 0x2100'0000'0000;
inline constexpr std::uintptr_t input_address = 0x2200'0000'0000;
inline constexpr std::uintptr_t large_blocks_address = 0x2400'0000'0000;
inline constexpr std::size_t stack_bytes = 16 * mebibyte; // twice the usual, since red zones widen frames
inline constexpr std::size_t input_bytes = 64 * mebibyte;
inline constexpr std::size_t large_blocks_bytes = 1024 * gibibyte;

} // namespace pest::worker
