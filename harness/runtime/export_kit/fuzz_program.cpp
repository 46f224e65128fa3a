// A target for libFuzzer or AFL++ that runs a whole program's variant in a process of its own.
#include "control.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>

// Where AFL++ looks for coverage; libFuzzer has neither.
extern "C" {
[[gnu::weak]] extern unsigned char* __afl_area_ptr;
[[gnu::weak]] extern unsigned __afl_map_size;
}

namespace {

constexpr std::size_t counter_count = 1U << 16U;
[[gnu::section("__libfuzzer_extra_counters"), gnu::used]] unsigned char libfuzzer_counters[counter_count];
unsigned char* counters = nullptr;

// The program is not confined, so a mutated argument must not lead it to somebody's files.
bool stays_in_its_folder(const control::Input& input) {
    const pest::ProgramTest& test = input.program;
    return std::all_of(test.arguments.begin(), test.arguments.end(), [&](const std::string& argument) {
        const auto is_named = [&](const pest::ProgramTest::File& file) { return file.name == argument; };
        return argument.find('/') == argument.npos ||
               std::any_of(test.files.begin(), test.files.end(), is_named);
    });
}

} // namespace

extern "C" int LLVMFuzzerInitialize(int*, char***) {
    const int shared = fcntl(fileno(std::tmpfile()), F_DUPFD, 10);
    if (posix_fallocate(shared, 0, counter_count) != 0)
        std::exit(3);
    counters = static_cast<unsigned char*>(
        mmap(nullptr, counter_count, PROT_READ | PROT_WRITE, MAP_SHARED, shared, 0));
    setenv("CONTROL_COVERAGE", std::to_string(shared).c_str(), 1);
    if (&__afl_map_size != nullptr)
        __afl_map_size = counter_count;
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace control;
    const std::optional<Input> input = get_input({data, data + size});
    if (!input || !stays_in_its_folder(*input))
        return 0;
    const Result expected = oracle(*input);
    if (expected.failure() != pest::Reason::none)
        return 0;
    std::memset(counters, 0, counter_count);
    const Result given = bug(*input, expected);
    std::memcpy(&__afl_area_ptr != nullptr ? __afl_area_ptr : libfuzzer_counters, counters, counter_count);
    if (given.failure() != pest::Reason::none || !verify(*input, expected, given)) {
        std::fputs("The variant fails on this input.\n", stderr);
        std::abort();
    }
    return 0;
}
