// A plan made ready to run, and the running of its trials.
#pragma once

#include "study/result_folder.hpp"
#include "study/technique.hpp"
#include "trial/trial.hpp"

namespace pest {

struct PreparedStudy {
    struct Part {
        std::unique_ptr<Workbench> bench;
        std::vector<Technique> techniques; // for each of the plan's strategies; empty if it skips the module
    };
    Manifest manifest;
    std::vector<Part> modules;
};

// Relative paths start in the current folder. Unless `stored` already says which strategies skip which
// modules, it builds the subjects and tries each strategy on one test, so that a mistake in the plan is
// an Error before any folder is tied to that plan.
PreparedStudy prepare_comparison(const Plan& plan, const std::optional<Manifest>& stored, unsigned jobs,
                                 const Progress& progress = {});

// Adds what the shard lacks to `records`, and to the journal as each piece is done.
void run_shard(const PreparedStudy& comparison, Shard shard, Records& records, Journal& journal,
               unsigned jobs, const Progress& progress = {});

} // namespace pest
