// From the words typed to a command's arguments, and the help that explains them.
#pragma once

#include "cli/command.hpp"

namespace pest {

// `words` follow the command's name. With --help or -h, nothing else about them is checked.
Arguments parse_arguments(const Command& command, std::vector<std::string> words);

std::string usage_of(const Command& command);
std::string help_for(const Command& command);
std::string overall_help(bool colour);

} // namespace pest
