// The parts of check_module.
#pragma once

#include "check/check.hpp"
#include "generate/workbench.hpp"

namespace pest {

std::vector<Finding> check_oracle(const Workbench& bench, const CheckOptions& options);

// For each variant, what it equals, if anything. Only the `killed` ones are compared by behaviour.
std::vector<std::optional<Finding>> check_distinct(const Workbench& bench, const std::vector<bool>& killed,
                                                   const CheckOptions& options);

// The same for programs that differ only in comments, layout and the name of their function.
std::uint64_t token_hash(const Program& program);

// A test, for a message.
std::string quoted_test(const Module& module, std::string_view test);

} // namespace pest
