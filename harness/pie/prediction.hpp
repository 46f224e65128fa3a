// What PIE analysis of the oracle alone predicts for each variant.
#pragma once

#include "execute/batch.hpp"

namespace pest {

// The figures of the oracle's location that a variant changes.
struct Prediction {
    std::string location; // FILE:LINE:COLUMN
    std::optional<double> execution;
    std::optional<double> infection;
    std::optional<double> propagation;
    std::optional<double> sensitivity;
    std::optional<double> predicted; // the share of tests expected to fail
};

class Predictor {
  public:
    // Builds the metamutant of the batch's module. The batch must outlive the Predictor.
    Predictor(const Batch& batch, unsigned jobs, std::uint64_t seed);
    ~Predictor();

    void add(const Tests& loaded); // the tests now in the batch

    // One for each variant, over the tests added since the last call.
    std::vector<Prediction> take();

  private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace pest
