// The start-up shared by PEST's Clang-based tools, whose main run_clang_tool calls, in a fork of Clang, as
//   TOOL ARGUMENTS... -- CLANG-COMMAND-LINE
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace clang {
class ASTContext;
class CompilerInstance;
} // namespace clang

namespace pest::instrument {

// Prints its result on standard output. The main file holds exactly SourceFile::text.
using Analysis = std::function<void(const std::vector<std::string>& arguments, clang::ASTContext& context,
                                    clang::CompilerInstance& compiler)>;

// Parses the file and, if it compiles, calls `analyse`. Returns main's exit status. An analysis reports
// bad input by throwing std::runtime_error.
int run_tool(int argc, char** argv, const Analysis& analyse);

} // namespace pest::instrument
