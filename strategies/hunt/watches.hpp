// Which sites, the branches and then the operations, are worth their probes' time. A site is watched less
// often the busier it is, and the longer it has shown nothing new.
#pragma once

#include <algorithm>
#include <pest/feedback.hpp>
#include <pest/random.hpp>

namespace pest::hunt {

class Watches {
  public:
    void begin(const Feedback& feedback) {
        sites_.resize(feedback.branches.size() + feedback.operations);
        watched_.resize(sites_.size());
        for (std::size_t branch = 0; branch < feedback.branches.size(); ++branch)
            sites_[branch].has_values = feedback.branches[branch].kind != Branch::Kind::flag;
    }

    // For a batch of that many tests, as Wanted::watched.
    std::span<const std::uint8_t> choose(std::size_t tests, Random& random) {
        for (std::size_t number = 0; number < sites_.size(); ++number) {
            Site& site = sites_[number];
            const double affordable = 0.25 + site.last_news / tests_; // runs of its probe in a test
            const double weight = std::max(1.0, site.times / (affordable * (site.tests + 1)));
            const bool watched = site.has_values && (weight == 1 || random.real() * weight < 1);
            watched_[number] = watched ? 1 : 0;
            site.weight = watched ? static_cast<float>(weight) : 1;
            site.tests += watched ? static_cast<double>(tests) : 0;
        }
        tests_ += static_cast<double>(tests);
        return watched_;
    }

    void note_runs(std::size_t site, std::uint32_t times) { sites_[site].times += watched_[site] * times; }
    void note_news(std::size_t site) { sites_[site].last_news = tests_; }

    // How many tests each sighting there stands for.
    float weight(std::size_t site) const { return sites_[site].weight; }

  private:
    struct Site {
        double last_news = 0; // in tests
        double times = 0;     // it ran in the tests that watched it
        double tests = 0;
        float weight = 1;
        bool has_values = true;
    };

    std::vector<Site> sites_;
    std::vector<std::uint8_t> watched_;
    double tests_ = 0;
};

} // namespace pest::hunt
