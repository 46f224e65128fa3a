// Links a subject's objects to the worker, through the cache.
#pragma once

#include "corpus/module.hpp"

namespace pest {

// The program's own flags that a link may have. A folder given with -L is searched at run time too.
std::vector<std::string> user_link_flags(const Program& program);

// `flags` are Clang's. Throws a CompileError that names `source`.
fs::path link_subject(const fs::path& source, const std::vector<fs::path>& objects,
                      const std::vector<std::string>& flags);

} // namespace pest
