// One native subject, and the workers that run it.
#pragma once

#include "execute/batch.hpp"
#include "execute/worker_process.hpp"

#include <mutex>

namespace pest {

// What all the runners of one batch have in common.
struct NativeBatch {
    static constexpr std::size_t file_bytes = 4 * worker::gibibyte; // offsets in it have 32 bits

    Module module;
    Signature signature;
    Isolation isolation;
    SharedFile file{file_bytes};
    mutable std::once_flag probes_made;
    mutable std::shared_ptr<SharedFile> common_probes;

    worker::TestRecord& record(std::size_t test) const {
        return reinterpret_cast<worker::TestRecord*>(file.data())[test];
    }
};

class NativeRunner final : public SubjectRunner {
  public:
    NativeRunner(const NativeBatch& batch, Subject subject, RunOptions options);

    Verdicts run(Cells cells, bool stop_at_first_kill) override;
    Answer observe(const Cell& cell) override;
    std::span<unsigned char> probe_area(std::size_t bytes) override;
    double cpu_seconds() const override;
    std::size_t forked_cells() const override { return exchange().forked_cells; }

    // Runs the cells in place, then in processes of their own those that need one.
    Verdicts carry_out(const worker::Request& request, std::span<const Cell> cells = {},
                       std::span<const judge::Result> to_verify = {});
    worker::Exchange& exchange() const { return *reinterpret_cast<worker::Exchange*>(exchange_file_.data()); }

  private:
    worker::Request request_for(Cells cells) const;
    void finish_with(std::optional<WorkerProcess>& worker, bool forking);
    bool is_unhurried(std::size_t test, std::int64_t steps_left) const;
    void settle_interrupted_cell(WorkerProcess::Result result, bool forking);
    void settle(std::size_t index, Reason reason);

    const NativeBatch& batch_;
    Subject subject_;
    RunOptions options_;
    SharedFile exchange_file_{NativeBatch::file_bytes};
    std::shared_ptr<SharedFile> probes_;
    std::optional<WorkerProcess> in_place_;
    std::optional<WorkerProcess> forking_;
    double spent_cpu_seconds_ = 0; // by workers that have ended
    bool never_starts_ = false;
};

} // namespace pest
