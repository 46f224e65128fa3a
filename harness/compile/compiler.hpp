// Runs Clang, and PEST's own Clang-based tools, through the cache.
#pragma once

#include "base/error.hpp"
#include "corpus/module.hpp"

namespace pest {

// The source is at fault, not PEST or the compiler. Holds Clang's diagnostics.
class CompileError : public Error {
  public:
    using Error::Error;
};

bool is_c(const SourceFile& file);
const std::string& compiler_version();

// What keeps the optimiser from deciding a verdict: flags, and the checks of -fsanitize that trap.
const std::vector<std::string>& meaning_flags();
inline constexpr std::string_view trapped_checks =
    "array-bounds,null,shift-exponent,integer-divide-by-zero,float-cast-overflow,return";

// The language, the flags that keep the optimiser from deciding a verdict, then the user's own.
std::vector<std::string> subject_flags(const Program& program, const SourceFile& file);

// A program that takes Clang's command line and stands in for it; empty for Clang itself.
struct Compiler {
    fs::path program;
    std::vector<std::string> environment;
};

// Compiles `file` with exactly `flags` and returns the cached output: an object file, given -c.
fs::path compile(const SourceFile& file, const std::vector<std::string>& flags,
                 const std::vector<SourceFile>& headers = {}, const Compiler& compiler = {});

// An input model or a strategy as a shared library, with include/pest on its path.
fs::path compile_library(const SourceFile& file);

// Puts include/pest on the path.
std::string include_flag();

// Runs lib/pest/TOOL.so (see instrument/tool.hpp) on one file of a program and returns what it printed.
std::string run_clang_tool(const char* tool, const std::vector<std::string>& arguments,
                           const Program& program, const SourceFile& file);

} // namespace pest
