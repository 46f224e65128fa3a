// Links a subject's objects to the worker, through the cache.
#pragma once

#include "corpus/module.hpp"

namespace pest {

// `flags` are Clang's. Throws a CompileError that names `source`.
fs::path link_subject(const fs::path& source, const std::vector<fs::path>& objects,
                      const std::vector<std::string>& flags);

} // namespace pest
