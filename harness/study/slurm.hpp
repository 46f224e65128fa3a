// Runs a study's shards as a Slurm job array, on a file system that the nodes share.
#pragma once

#include "study/result_folder.hpp"

#include <functional>

namespace pest {

struct SlurmOptions {
    static constexpr std::size_t max_shards = 1000; // the highest index under Slurm's default MaxArraySize

    std::size_t shards = 16;
    std::vector<std::string> sbatch_options;
    bool wait = false; // for another pest that is at work on the folder
};

// Submits the unfinished shards, waits, and submits again those that failed, for as long as that gets more
// done. Then merges them, and leaves the folder finished.
void run_on_slurm(ResultFolder& folder, const SlurmOptions& options,
                  const std::function<void(const std::string&)>& tell);

} // namespace pest
