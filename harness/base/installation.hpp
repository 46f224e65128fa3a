// Where PEST's parts are, relative to the running program: the same in a build tree and once installed.
#pragma once

#include "base/files.hpp"

namespace pest {

fs::path data_folder();               // share/pest, with modules/, taxonomy/ and include/
fs::path tool_path(const char* name); // a file in lib/pest
fs::path cache_folder();              // PEST_CACHE, or pest/ in the user's cache folder
fs::path clang_path();
int llvm_version(); // as in the names of its packages
std::string_view pest_version();

} // namespace pest
