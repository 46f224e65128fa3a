// The tables of pest advise.
#pragma once

#include "advice/assertion_effect.hpp"
#include "advice/candidates.hpp"
#include "advice/placement.hpp"
#include "cli/code_view.hpp"

namespace pest {

// At most `top` entries of each kind.
Table advice_table(const CodeView& code, const PieResult& result, const std::vector<Proposal>& proposals,
                   Format format, std::size_t top);
Table effect_table(const AssertionEffect& effect, const std::vector<Assertion>& assertions);
Table placement_table(const std::string& module, const Placement& placement, Format format);

} // namespace pest
