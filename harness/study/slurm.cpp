#include "study/slurm.hpp"

#include "base/error.hpp"
#include "base/installation.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

#include <utility>

namespace pest {
namespace {

constexpr int most_fruitless_rounds = 3;

// --wait lets a task queue up behind one that an interrupted submission left running.
std::string shard_script(const fs::path& folder, std::size_t shards) {
    const fs::path program = data_folder().parent_path().parent_path() / "bin/pest";
    return fmt::format("#!/bin/sh\n"
                       "cd {0} || exit 2\n"
                       "exec {1} compare --plan {2} --out {2} --wait \\\n"
                       "    --shard \"$SLURM_ARRAY_TASK_ID/{3}\" --jobs \"${{SLURM_CPUS_PER_TASK:-1}}\"\n",
                       shell_word(fs::current_path().string()), shell_word(program.string()),
                       shell_word(folder.string()), shards);
}

// Returns when every task has ended. Their files, not their statuses, tell which are done.
void submit_and_wait(const fs::path& script, const std::string& tasks, const SlurmOptions& options) {
    // The log's path is relative, since sbatch would read a % or \ in the folder's name as a pattern.
    Launch launch{.words = {"sbatch", "--job-name=pest"}, .folder = script.parent_path()};
    launch.words.insert(launch.words.end(), options.sbatch_options.begin(), options.sbatch_options.end());
    launch.words.insert(launch.words.end(),
                        {"--wait", "--parsable", "--array=" + tasks, "--output=shard-%a-job-%A.log", script});
    const Finished sbatch = run_program(launch);
    if (sbatch.status != 0 && trim(sbatch.output).empty() && !trim(sbatch.errors).empty())
        fail("sbatch took no job; check the cluster and any --sbatch option:\n{}", trim(sbatch.errors));
}

std::vector<std::string> unfinished_shards(const ResultFolder& folder, std::size_t count) {
    std::vector<std::string> indexes;
    for (std::size_t index = 1; index <= count; ++index)
        if (!folder.finished({index, count}))
            indexes.push_back(std::to_string(index));
    return indexes;
}

} // namespace

void run_on_slurm(ResultFolder& folder, const SlurmOptions& options,
                  const std::function<void(const std::string&)>& tell) {
    folder.claim_submission(options.wait);
    const fs::path script =
        fs::absolute(folder.path()) / "slurm" / fmt::format("one-of-{}.sh", options.shards);
    std::size_t left = SIZE_MAX;
    for (int fruitless = 0; !folder.finished();) {
        const std::vector<std::string> tasks = unfinished_shards(folder, options.shards);
        if (tasks.empty())
            break;
        // A task that reaches its time limit has saved its trials, so it deserves another turn.
        const std::size_t before =
            std::exchange(left, tasks.size() + keys_of(folder.manifest(), {}).size() - folder.saved().size());
        fruitless = left < before ? 0 : fruitless + 1;
        if (fruitless == most_fruitless_rounds)
            fail("shard {} of {} failed {} times with nothing saved; see the logs in {}, then run the same "
                 "command again",
                 join(tasks, ", "), options.shards, fruitless, script.parent_path().string());
        tell(before == SIZE_MAX
                 ? fmt::format("submitting {} to Slurm, and waiting", counted(tasks.size(), "shard"))
                 : fmt::format("submitting again, since it did not finish: shard {}", join(tasks, ", ")));
        write_file(script, shard_script(fs::absolute(folder.path()), options.shards));
        submit_and_wait(
            script, tasks.size() == options.shards ? fmt::format("1-{}", options.shards) : join(tasks, ","),
            options);
    }
    folder.claim_all(true);
    if (!folder.finished())
        folder.finish(gather_shards({folder.path()}, folder.manifest()));
    folder.tidy();
}

} // namespace pest
