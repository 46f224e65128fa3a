#pragma once

#include "testing/testing.hpp"

namespace pest::testing {

// Checks a file against the published schema of "sarif" or "stryker". The first use fetches them with npm.
inline Finished validate_by_schema(const std::string& format, const std::string& file) {
    const fs::path folder = source_folder() / "harness/testing/schemas";
    if (!fs::exists(folder / "node_modules/.package-lock.json")) {
        const Finished fetched = run_program({.words = {"npm", "ci", "--ignore-scripts"}, .folder = folder});
        REQUIRE_MESSAGE(fetched.status == 0, fetched.errors);
    }
    return run_program({.words = {"node", folder / "validate.mjs", format, file}});
}

} // namespace pest::testing
