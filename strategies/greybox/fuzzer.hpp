// A greybox fuzzer on choices, as in Zest (Padhye and others, 2019), with AFL's buckets of hit counts and its
// favoured seeds, and RedQueen's replacement of compared values.
#pragma once

#include "edits.hpp"

#include <pest/seeds.hpp>

namespace pest::greybox {

// Small at first, when nearly every test teaches something, then large enough to hide a batch's own cost.
std::size_t batch_size(std::size_t tests_so_far, std::size_t most);

class Fuzzer : public Strategy {
  public:
    explicit Fuzzer(const Setup& setup);

    void next(Tests& tests, std::size_t count) override;
    Wanted wanted() const override;
    void observe(const Feedback& feedback) override;

  protected:
    // Keeps a test of the last batch as a seed, once however often it is asked, and returns the seed's
    // number.
    std::size_t keep(std::size_t test);
    virtual std::size_t choose_seed();
    bool logging() const { return !logged_.empty(); }

    Random random_;

  private:
    struct Seed {
        Draws draws;
        std::vector<Operands> operands;
        std::size_t cost = 0; // draws and branches taken, which stand for AFL's size and time
    };
    static constexpr std::size_t none = SIZE_MAX;

    std::string mutate(Draws& made);
    bool adds_coverage(const Trace& trace);
    void favour(std::size_t seed, const Trace& trace);

    Seeds given_;
    const InputModel& model_;
    bool use_comparisons_;
    std::size_t tests_made_ = 0;
    std::vector<Seed> seeds_;
    std::vector<std::uint8_t> buckets_;  // for each outcome, the buckets of hit counts seen
    std::vector<std::size_t> cheapest_;  // for each outcome, the cheapest seed that takes it
    std::vector<std::uint32_t> covered_; // the outcomes that have one
    std::size_t first_unlogged_ = 0;     // seeds run once more, to log their comparisons
    std::vector<std::size_t> logged_;    // the seeds that the last batch ran for that
    std::vector<Draws> batch_;
    std::vector<std::size_t> kept_as_; // for each test of the batch
    Draws script_;
};

// The parameters that a Fuzzer reads.
std::vector<StrategyKind::Parameter> fuzzer_parameters();

} // namespace pest::greybox
