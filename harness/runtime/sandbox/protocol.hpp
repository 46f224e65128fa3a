// How PEST speaks to libexec/pest-sandbox, which runs a user's build and tests where they can change nothing:
//
//   pest-sandbox build WORKSPACE FOLDER [--layer PATH | --writable PATH | --cover FILE WITH]... -- COMMAND...
//   pest-sandbox tests WORKSPACE FOLDER [--layer PATH | --cover FILE WITH]...
//
// Every file keeps its path. What a build writes in layer N goes to WORKSPACE/upper/N. Tests see that, and
// what they write lasts for one request. The rest of the file system is read-only.
#pragma once

#include <cstdint>

namespace pest::sandbox {

inline constexpr int control_descriptor = 3;
inline constexpr int cannot_start = 125; // the sandbox's own exit status; it prints why

inline constexpr const char* host_root = "/dev/pest/host"; // the file system as it really is
inline constexpr const char* workspace_link = "/dev/pest/workspace";

// Followed by a folder, `variables` of the form NAME=VALUE or NAME to unset it, and a command, each with a
// NUL after it. With none of those, it only clears up after the last.
struct Request {
    double cpu_seconds = 0;
    double idle_seconds = 0; // in which it is blocked throughout
    std::uint64_t memory_bytes = 0;
    std::uint32_t variables = 0;
    bool fork = false;       // from a program that has already started, if it can serve
    bool keep_files = false; // for the next request
};

enum class Ending : std::uint32_t { ended, busy, blocked, too_large };

// The first is sent unasked, when the sandbox is ready.
struct Reply {
    Ending ending = Ending::ended;
    int wait_status = 0;
    double cpu_seconds = 0; // these are sampled, and 0 for a short run
    double idle_seconds = 0;
    std::uint64_t memory_bytes = 0;
};

} // namespace pest::sandbox
