// Linked into a whole program for fuzzing: counts its edges in memory that fuzz_program.cpp shares.
#include <cstdint>
#include <cstdlib>
#include <sys/mman.h>

extern "C" void __sanitizer_cov_trace_pc() {
    constexpr std::uintptr_t size = 1U << 16U;
    static unsigned char* counters = nullptr;
    static std::uintptr_t before = 0;
    if (counters == nullptr) {
        const char* descriptor = std::getenv("CONTROL_COVERAGE");
        counters = static_cast<unsigned char*>(mmap(nullptr, size, PROT_READ | PROT_WRITE,
                                                    MAP_SHARED | (descriptor != nullptr ? 0 : MAP_ANONYMOUS),
                                                    descriptor != nullptr ? std::atoi(descriptor) : -1, 0));
    }
    const std::uintptr_t here = reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)) -
                                reinterpret_cast<std::uintptr_t>(&__sanitizer_cov_trace_pc);
    ++counters[(here ^ before) % size];
    before = here * 40503;
}
