// Linked into every program and shared library of a user's project, whose instrumented code uses these
// variables directly.
#include "runtime/project_probe/probe.hpp"

using namespace pest::project_area;

extern "C" {

#pragma GCC visibility push(hidden)
alignas(page_bytes) std::int64_t __pest_steps[page_bytes / sizeof(std::int64_t)] = {INT64_MAX};
alignas(page_bytes) std::uint8_t __pest_visits[visit_slots];
alignas(64) std::uint8_t __pest_unset[64]; // what a local holds if a jump passes over its declaration
std::uint8_t __pest_key = pest::tables::key_of_cell;

[[gnu::weak]] extern CompiledUnit* const __start___pest_units[];
[[gnu::weak]] extern CompiledUnit* const __stop___pest_units[];

void __pest_out_of_steps() { __pest_stop_hanging(); }

// Unity has no way to choose cases, so the linker sends its RUN_TEST here.
[[gnu::weak, gnu::visibility("default")]] void __real_UnityDefaultTestRun(void (*)(), const char*, int);
void __wrap_UnityDefaultTestRun(void (*test)(), const char* name, int line) {
    if (__pest_wants_case(name))
        __real_UnityDefaultTestRun(test, name, line);
}

// The same for RUN_TEST_CASE of its fixtures.
using Step = void (*)();
[[gnu::weak, gnu::visibility("default")]] void
__real_UnityTestRunner(Step, Step, Step, const char*, const char*, const char*, const char*, unsigned);
void __wrap_UnityTestRunner(Step set_up, Step test, Step tear_down, const char* shown, const char* group,
                            const char* name, const char* file, unsigned line) {
    if (__pest_wants_case(shown))
        __real_UnityTestRunner(set_up, test, tear_down, shown, group, name, file, line);
}
#pragma GCC visibility pop

[[gnu::constructor(1)]] static void add_this_module() {
    const PestModule module{__start___pest_units, __stop___pest_units, __pest_steps, __pest_visits};
    __pest_add_module(&module);
}

// A library's initialiser may call the program's copy of an inline function. So the run time calls this,
// which the loader finds in the program, before any initialiser.
[[gnu::visibility("default")]] void __pest_add_program() { add_this_module(); }
}
