// What the parts of the run time of a user's test program share.
#pragma once

#include "runtime/project_probe/area.hpp"

// In the object that is linked into every program and library.
struct PestModule {
    pest::project_area::CompiledUnit* const* units;
    pest::project_area::CompiledUnit* const* units_end;
    void* steps;
    void* visits;
};

#pragma GCC visibility push(default)
extern "C" {
void __pest_add_module(const PestModule* module);
[[noreturn]] void __pest_stop_hanging();
bool __pest_wants_case(const char* name);
}
#pragma GCC visibility pop

namespace pest::project_probe {

inline project_area::Area* shared = nullptr; // null where no test is being run, as during the build

void load_tables();
void add_units(const PestModule& module);
void begin_cell(); // switches on the locations that the cell in `shared` needs
void end_cell();

} // namespace pest::project_probe
