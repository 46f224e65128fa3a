#include "cli/command.hpp"
#include "cli/views/study_output.hpp"
#include "study/result_folder.hpp"

namespace pest {
namespace {

int run_merge(const Arguments& arguments) {
    const Format format = arguments.format();
    const std::vector<fs::path> folders(arguments.operands.begin(), arguments.operands.end());
    const fs::path out = arguments.text("out").value_or(arguments.operands[0]);
    if (out.empty())
        fail("--out needs a folder's name");
    merge_shards(folders, out);
    conclude_study(out, out, format);
    return 0;
}

const RegisterCommand merge_command(
    {.name = "merge",
     .summary = "Join the shards of a comparison into its results",
     .description =
         "Reads what pest compare --shard left in the folders, and gives the results of one whole run. "
         "Missing or mismatched shards are refused.",
     .operands = {"DIR..."},
     .options = {{"out", "DIR", "the result folder (default: the first one named)"}, format_option()},
     .examples = {{"pest merge study", "shards that shared a folder"},
                  {"pest merge laptop desktop --out study", "shards from two machines"}},
     .run = run_merge});

} // namespace
} // namespace pest
