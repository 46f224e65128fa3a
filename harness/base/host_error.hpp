#pragma once

#include <stdexcept>
#include <string>

namespace pest {

// The machine let PEST down: a full disk, a limit, a missing compiler. It ends the command (exit status 2).
// It is no Error, so that code which carries on after a bad input never takes it for one.
class HostError : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

// The values of errno that mean such trouble.
bool is_host_trouble(int cause);

// Throws "`failure`: the cause": a HostError if errno's value `cause` is such trouble, or else an Error.
[[noreturn]] void fail_because(int cause, const std::string& failure);

} // namespace pest
