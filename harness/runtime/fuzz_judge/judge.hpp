// A fuzz target that judges every input. The oracle and the variant are shared libraries, so their names
// cannot clash and only the variant is instrumented. These files need nothing else of PEST but include/pest.
#pragma once

#include <pest/entry.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pest::judge {

// One of the two libraries. Each call starts from the memory that its initialisers left.
class Side {
  public:
    explicit Side(const char* file);

    void* symbol(const char* name) const;

    struct Answer {
        __pest_result result{};
        std::string text;
        std::string output;

        bool failed() const { return result.__pest_how >= __pest_refused; }
    };
    using Entry = __pest_result (*)(char*, unsigned long);

    // Crashes, exceptions and exits end up in the answer. `slow` is called from a signal handler once the
    // call has taken `patience` seconds of CPU, and the call is abandoned after `limit`.
    struct Deadline {
        double patience = 0;
        double limit = 0;
        void (*slow)() = nullptr;
    };
    void call(Entry entry, std::string_view argument, Deadline deadline, Answer& answer);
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

// Its free functions are what the libraries' malloc and new reach while one of them runs.
namespace heap {
void enter();
void leave();
std::string_view keep(); // makes what was allocated so far permanent, and returns the new part
void reset();            // frees, and zeroes, everything since
} // namespace heap

// PEST's own campaigns replace these. By default a report aborts, which is how a fuzzer hears of it.
// A `const char*` ends at a NUL. A fuzzer on its own would save the whole input, which is no valid test.
bool may_cut_test();
bool on_input(); // false to pass over it
void on_invalid();
void on_slow(std::string_view test);
void on_report(std::string_view test);

} // namespace pest::judge
