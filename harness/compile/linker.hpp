// Links objects, through the cache.
#pragma once

#include "compile/compiler.hpp"

namespace pest {

// The program's own flags that a link may have. A folder given with -L is searched at run time too.
std::vector<std::string> user_link_flags(const Program& program);

// A program or a library; `flags` are Clang's. Throws a CompileError that starts with `failure`.
fs::path link_objects(const std::vector<fs::path>& objects, const std::vector<std::string>& flags,
                      const std::string& failure, const Compiler& driver = {});

// The objects of `source`, linked to the worker.
fs::path link_subject(const fs::path& source, std::vector<fs::path> objects,
                      const std::vector<std::string>& flags);

} // namespace pest
