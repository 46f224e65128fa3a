// What pest mutate prints.
#pragma once

#include "cli/code_view.hpp"
#include "mutation/mutation.hpp"
#include "mutation/selection.hpp"

namespace pest {

Table every_mutant(const CodeView& code, const MutationResult& result, Format format);
Table scores_by(bool file, const CodeView& code, const MutationResult& result); // or by operator
Table tests_table(const MutationResult& result, const std::vector<TestKills>& tests);
std::string idle_tests_text(const MutationResult& result, const std::vector<TestKills>& tests);
std::string survivors_text(const CodeView& code, const MutationResult& result, std::size_t most);
std::string score_text(const CodeView& code, const MutationResult& result, const Selected& selected,
                       bool full);

} // namespace pest
