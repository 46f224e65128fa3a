// PEST's end of one worker.
#pragma once

#include "compile/subject.hpp"
#include "execute/shared_file.hpp"
#include "runtime/worker/protocol.hpp"

namespace pest {

class WorkerProcess {
  public:
    enum class Result { done, died, timed_out };

    // Takes its settings from the exchange.
    WorkerProcess(const Subject& subject, const SharedFile<worker::BatchFile>& batch,
                  const SharedFile<worker::ExchangeFile>& exchange);

    // Has the worker carry out the request in the exchange. One cell may take `seconds`, less the time that
    // it waited for a core, and more while it is taking steps. After any result but `done` it is spent.
    Result work(double seconds);

    std::string take_errors(); // what a sanitizer has reported since the last call
    double cpu_seconds() const { return child_->cpu_seconds(); }

  private:
    worker::ExchangeFile& exchange_;
    std::optional<TemporaryFolder> scratch_;
    Descriptor errors_;
    Descriptor socket_;
    std::optional<Child> child_;
};

} // namespace pest
