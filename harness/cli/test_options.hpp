// The options that say which tests a command runs.
#pragma once

#include "cli/command.hpp"
#include "generate/strategy_spec.hpp"

namespace pest {

// --strategy, --suite, --domain, --size, --sets and --exhaustive.
std::vector<Option> test_options();
TestOptions read_test_options(const Arguments& arguments);

// For a command that takes only some of them.
Option domain_option();
std::vector<Range> read_domain(const Arguments& arguments);

} // namespace pest
