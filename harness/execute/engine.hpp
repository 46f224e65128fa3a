// What Batch and Runner share, and nothing outside this folder needs.
#pragma once

#include "execute/runner.hpp"
#include "execute/worker_process.hpp"

#include <unordered_map>

namespace pest {

struct Batch::State {
    Module module;
    Signature signature;
    Subject oracle;
    Isolation isolation;
    SharedFile<worker::BatchFile> file;
    std::size_t size = 0;
    std::unordered_map<std::size_t, std::string> invalid; // why, by test
    std::vector<std::unique_ptr<Runner::State>> oracles;  // one for each job
};

struct Runner::State {
    State(const Batch::State& batch, Subject subject, RunOptions options);

    // Runs the cells in place, then in processes of their own those that need one.
    std::span<const Verdict> carry_out(const worker::Request& request);
    worker::Request request_for(std::size_t count) const;
    double cpu_seconds() const;

    const Batch::State& batch;
    Subject subject;
    RunOptions options;
    SharedFile<worker::ExchangeFile> exchange;
    std::vector<std::size_t> timed_out;
    std::string reports; // a sanitizer's, from the last call

  private:
    void finish_with(std::optional<WorkerProcess>& worker, bool forking);
    void settle_interrupted_cell(WorkerProcess::Result result, bool forking);

    std::optional<WorkerProcess> in_place_;
    std::optional<WorkerProcess> forking_;
    double spent_cpu_seconds_ = 0; // by workers that have ended
    bool never_starts_ = false;
};

} // namespace pest
