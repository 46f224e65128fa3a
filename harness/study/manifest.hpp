// manifest.json: what a result folder holds the results of.
#pragma once

#include "study/study.hpp"

namespace pest {

inline constexpr const char* manifest_name = "manifest.json";

std::string manifest_text(const Manifest& manifest);
Manifest read_manifest(const fs::path& folder); // throws an Error

// The same for two manifests exactly if their results may be mixed. Where the modules lie plays no part.
std::string study_id(const Manifest& manifest);

// For people: the first thing that gives them different ids. Empty if there is none.
std::string manifest_difference(const Manifest& stored, const Manifest& wanted);

} // namespace pest
