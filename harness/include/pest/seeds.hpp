// What corpus=SUITE and dictionary=FILE give a feedback strategy to start from. Register it with
// `.parameters = pest::with_seed_parameters({...})`, draw from model(), and run the waiting tests first.
#pragma once

#include <pest/strategy.hpp>

namespace pest {

std::vector<StrategyKind::Parameter> with_seed_parameters(std::vector<StrategyKind::Parameter> own);

class Seeds : private InputModel {
  public:
    explicit Seeds(const Setup& setup); // which must outlive it

    const Tests& corpus() const { return corpus_; }
    const std::vector<std::string>& words() const { return words_; }

    // The setup's model, with further choices that take a test of the corpus, edit it, and put in words.
    // It is the setup's own if there is neither, or if that is exact.
    const InputModel& model() const;

    // The corpus in order, each test with the draws that make it in model(), or the nearest that it allows.
    std::size_t waiting() const { return corpus_.size() - taken_; }
    std::string take(Draws& made);

  private:
    std::string make_test(Choices& choose) const override;
    void edit(std::string& text, Choices& choose) const;

    const InputModel& own_model_;
    Tests corpus_;
    std::vector<std::string> words_;
    std::size_t taken_ = 0;
};

} // namespace pest
