#pragma once

#include "lab/form.hpp"
#include "lab/lab.hpp"

namespace pest {

// All that students get, relative to handout/. It is made without reading any variant.
std::vector<NamedFile> handout_files(const Lab& lab, const Module& module, const TestForm& form);

// The oracle's files and the headers that they include.
std::vector<SourceFile> oracle_sources(const Module& module);

} // namespace pest
