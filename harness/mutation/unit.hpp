// A unit is one of a project's own sources or headers, as one compile saw it.
#pragma once

#include "mutation/metamutant.hpp"
#include "project/compiler_call.hpp"
#include "project/project.hpp"

namespace pest {

struct UnitRecord {
    std::string path;
    std::string text_hash;
    std::vector<std::string> flags; // of the compile, with absolute paths, if this is its main file
    bool is_main_file = false;
    bool checks_containers = false; // as in project_area::TablesHeader
    bool traps_undefined = false;
    Listing listing; // less its hooks
};

std::string unit_file_name(std::uint64_t key);
UnitRecord read_unit(const fs::path& file);

// Where a function notes that it ran. Functions may share a slot.
std::size_t visit_slot(const fs::path& file, const SourceFunction& function);

// In the build's sandbox: compiles a source with hooks in the own code that it holds or includes. The folder
// that it returns has the files `object` and `rule`, and the units. Throws a CompileError if Clang cannot.
fs::path compile_with_units(const CompilerCall& call, const CompilerCall::Source& source, const OwnCode& own);

// Those of the files in a rule for Make that are the user's own code, and that the build did not make.
std::vector<fs::path> own_files_in(std::string_view rule, const OwnCode& own);

fs::path on_host(const fs::path& path); // the real file, which the sandbox may have covered

} // namespace pest
