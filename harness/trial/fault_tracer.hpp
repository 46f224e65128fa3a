// Which tests of a batch reach each variant's fault and which it infects, from one more run of the oracle.
#pragma once

#include "compile/pruning_oracle.hpp"
#include "execute/runner.hpp"
#include "generate/workbench.hpp"
#include "trial/fault_counts.hpp"

namespace pest {

// `variants` index the module's; empty for all. FaultTracer numbers them in this order.
PruningOracle tracing_oracle(const Workbench& bench, const std::vector<std::size_t>& variants = {});

class FaultTracer {
  public:
    // Both must outlive it.
    FaultTracer(const Batch& batch, const PruningOracle& oracle) : batch_(batch), oracle_(oracle) {}

    void trace(unsigned jobs); // the tests now in the batch

    // `verdict` is the variant's on that test. An invalid test has no contact.
    Contact contact(std::size_t variant, std::size_t test, Verdict verdict) const {
        return kills(verdict) ? Contact::failed : contacts_[variant * batch_.size() + test];
    }

    FaultCounts counts(std::size_t variant, std::span<const Verdict> verdicts) const;

  private:
    void trace_tests(Runner& runner, std::size_t first, std::size_t count);

    const Batch& batch_;
    const PruningOracle& oracle_;
    std::vector<std::unique_ptr<Runner>> runners_;
    std::vector<Contact> contacts_; // by variant, then by test
};

} // namespace pest
