// The rules that make a module fit to measure with.
#pragma once

#include "base/parallel.hpp"
#include "corpus/module.hpp"

namespace pest {

struct Finding {
    std::string subject; // oracle, a variant, or a suite
    std::string rule;    // repeatable, sanitizer, suite, class, witness or distinct
    std::string reason;
    bool broken = true; // if not, only worth knowing
};

struct CheckOptions {
    unsigned jobs = 1;
    std::uint64_t seed = 1;
    Progress progress;
};

// Every rule. What does not compile, or cannot be read, is an Error and not a finding.
std::vector<Finding> check_module(const Module& module, const CheckOptions& options);

// Only that each variant has known classes and is killed by its witness.
std::vector<Finding> check_witnesses(const Module& module, const CheckOptions& options);

} // namespace pest
