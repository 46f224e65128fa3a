// The oracle or a variant in a fuzzer's process. Each is a shared library, so that their names cannot clash
// and only the variant is instrumented.
#pragma once

#include "runtime/judge/saved_result.hpp"

#include <vector>

namespace pest::fuzz {

// Each call starts from the memory that the library's initialisers left.
class Side {
  public:
    // `variable` names the library in the environment, or else it stands beside the program as `name`.
    Side(const char* variable, const char* name);

    using Entry = __pest_result (*)(char*, unsigned long);
    Entry entry(const char* name) const;

    // `give_up` is asked, from a signal handler, once the call has taken `patience` seconds of CPU. After
    // `limit` the call is abandoned in any case.
    struct Deadline {
        double patience = 0;
        double limit = 0;
        bool (*give_up)() = nullptr;
    };
    // Crashes, exceptions and exits end up in the result. If `sized`, no NUL follows the argument.
    void call(Entry entry, std::string_view argument, bool sized, Deadline deadline,
              judge::SavedResult& result);
    static double last_call_seconds(); // in whole ticks of the clock, so usually 0

    struct Saved {
        char* place = nullptr;
        std::string bytes;
    };

  private:
    void* library_;
    std::vector<Saved> saved_;
    std::string thread_locals_;
};

// libFuzzer hears of every memcmp and strcmp in the process while it listens.
void let_fuzzer_listen(bool listen);

// What the libraries' malloc and new reach while one of them runs.
namespace arena {
void enter(bool initialising = false);
void leave();
std::string_view keep(); // makes what was allocated so far permanent, and returns the new part
void reset();            // frees everything since
} // namespace arena

} // namespace pest::fuzz

extern "C" void* __wrap_calloc(std::size_t count, std::size_t size);

// AddressSanitizer's, if the target was built with it.
extern "C" [[gnu::weak]] void __asan_init();
