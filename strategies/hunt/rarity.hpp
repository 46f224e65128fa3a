// What the program has seldom done, and the tests that made it do so. Faults hide where few tests go, so
// those tests are the ones to vary.
#pragma once

#include <pest/feedback.hpp>
#include <pest/random.hpp>

namespace pest::hunt {

// A feature is how often a test took an outcome, the size of a comparison's gap, or the size of a result.
class Rarity {
  public:
    static constexpr std::uint32_t no_branch = UINT32_MAX;

    void size_for(const Feedback& feedback);

    struct Visitor {
        std::uint32_t specimen = 0; // its number if it is kept
        double merit = 0;           // as a parent
        bool fresh = false;         // drawn from the model, and not an edit
    };
    // Whether some feature now names the specimen, which the caller must then keep.
    bool note(const Trace& trace, const Visitor& visitor, Random& random);

    // Brings the odds of `choose` up to date.
    void weigh();
    bool empty() const { return odds_.empty(); }

    struct Lead {
        std::uint32_t specimen = 0;
        std::uint32_t branch = no_branch; // where its rare feature is
    };
    Lead choose(Random& random);

    // Which branches and operations are worth their probes' time in the next batch, as Wanted::watched.
    std::span<const std::uint8_t> choose_watched(Random& random);

    // Whether many tests have taken both outcomes, and have compared equal operands.
    bool exhausted(std::uint32_t branch) const;

  private:
    // Three kinds of 64 features each: a branch's counts, a branch's gaps, an operation's sizes.
    struct Word {
        std::uint64_t seen = 0;
        std::uint64_t common = 0; // no longer counted
    };
    struct Feature {
        std::uint32_t word = 0;
        std::uint32_t bit = 0;
        std::uint32_t hits = 0;
        std::uint32_t fresh_hits = 0;
        std::uint32_t turns = 0;
        std::uint32_t held = 0;
        std::array<std::uint32_t, 4> specimens{};
        double merit = 0; // of specimens[0]
    };

    bool note_rare(std::uint32_t word, std::uint64_t bits, const Visitor& visitor, Random& random);
    double worth(const Feature& feature) const;

    std::size_t branches_ = 0;
    std::size_t tests_ = 0;
    std::vector<std::size_t> last_news_; // by word: the test that last set a new bit
    std::vector<std::uint8_t> watched_;
    std::vector<Word> words_;
    std::vector<std::uint32_t> feature_at_; // by word and bit
    std::vector<Feature> features_;
    std::vector<double> odds_; // cumulative, by feature
};

} // namespace pest::hunt
