// What a worker may ask of the kernel: no network, no signals to others, no writes outside one folder.
#pragma once

#include "base/files.hpp"

namespace pest {

class Confinement {
  public:
    explicit Confinement(const fs::path& scratch); // empty if it may write nowhere

    // For Launch::before_exec.
    int apply() const;

  private:
    Descriptor ruleset_; // Landlock's, if the kernel has it
    const std::string* filter_;
};

} // namespace pest
