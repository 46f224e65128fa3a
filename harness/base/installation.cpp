#include "base/installation.hpp"

#include <cstdlib>
#include <fmt/core.h>
#include <sys/auxv.h>
#include <unistd.h>

namespace pest {
namespace {

// Found before main can change the working folder, and without /proc, which a bare root lacks.
const fs::path& installation_prefix() {
    static const fs::path prefix =
        fs::canonical(reinterpret_cast<const char*>(getauxval(AT_EXECFN))).parent_path().parent_path();
    return prefix;
}
__attribute__((constructor)) void find_installation_prefix() { installation_prefix(); }

const char* nonempty_variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : nullptr;
}

} // namespace

fs::path data_folder() { return installation_prefix() / "share/pest"; }

fs::path tool_path(const char* name) { return installation_prefix() / "lib/pest" / name; }

fs::path cache_folder() {
    if (const char* folder = nonempty_variable("PEST_CACHE"))
        return fs::absolute(folder);
    if (const char* folder = nonempty_variable("XDG_CACHE_HOME"))
        return fs::absolute(folder) / "pest";
    if (const char* folder = nonempty_variable("HOME"))
        return fs::absolute(folder) / ".cache/pest";
    return fs::temp_directory_path() / fmt::format("pest-cache-{}", getuid());
}

fs::path clang_path() { return PEST_CLANG; }

int llvm_version() { return PEST_LLVM_VERSION; }

std::string_view pest_version() { return PEST_VERSION; }

} // namespace pest
