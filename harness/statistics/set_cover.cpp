#include "statistics/set_cover.hpp"

#include <algorithm>
#include <boost/dynamic_bitset.hpp>

namespace pest {
namespace {

using CoverBits = boost::dynamic_bitset<>;

std::vector<std::size_t> cover_members(const CoverBits& bits) {
    std::vector<std::size_t> members;
    for (std::size_t at = bits.find_first(); at != CoverBits::npos; at = bits.find_next(at))
        members.push_back(at);
    return members;
}

// Branch and bound, on the element that the fewest sets can still cover.
class CoverSearch {
  public:
    CoverSearch(const std::vector<std::vector<std::size_t>>& sets, std::uint64_t effort) : effort_(effort) {
        std::size_t elements = 0;
        for (const std::vector<std::size_t>& set : sets)
            for (const std::size_t element : set)
                elements = std::max(elements, element + 1);
        sets_.assign(sets.size(), CoverBits(elements));
        holders_.assign(elements, CoverBits(sets.size()));
        wanted_.resize(elements);
        for (std::size_t set = 0; set < sets.size(); ++set)
            for (const std::size_t element : sets[set])
                sets_[set][element] = holders_[element][set] = wanted_[element] = true;
    }

    Cover run() {
        Problem problem{wanted_, ~CoverBits(sets_.size())};
        while (spent_ < effort_ && simplify(problem)) {
        }
        best_ = greedy(problem);
        const std::size_t bound = lower_bound(problem, by_scarcity(problem));
        const bool finished = search(problem);
        drop_redundant();
        std::sort(best_.begin(), best_.end());
        return {best_, finished ? best_.size() : bound};
    }

  private:
    struct Problem {
        CoverBits open;    // elements still to cover
        CoverBits allowed; // sets that may be taken
    };

    std::size_t gain(std::size_t set, const CoverBits& open) {
        spent_ += open.num_blocks() + 16;
        return (sets_[set] & open).count();
    }

    std::vector<std::size_t> by_gain(const CoverBits& candidates, const CoverBits& open) {
        std::vector<std::size_t> order = cover_members(candidates);
        std::vector<std::size_t> gains(sets_.size());
        for (const std::size_t set : order)
            gains[set] = gain(set, open);
        std::sort(order.begin(), order.end(),
                  [&](auto a, auto b) { return std::pair(gains[b], a) < std::pair(gains[a], b); });
        return order;
    }

    std::vector<std::size_t> by_scarcity(const Problem& problem) {
        std::vector<std::size_t> order = cover_members(problem.open);
        std::vector<std::size_t> counts(holders_.size());
        for (const std::size_t element : order)
            counts[element] = (holders_[element] & problem.allowed).count();
        spent_ += order.size() * (4 * problem.allowed.num_blocks() + 32);
        std::sort(order.begin(), order.end(),
                  [&](auto a, auto b) { return std::pair(counts[a], a) < std::pair(counts[b], b); });
        return order;
    }

    // Drops each set that another contains, and each element that is covered whenever another is.
    bool simplify(Problem& problem) {
        const std::size_t before = problem.open.count() + problem.allowed.count();
        std::vector<CoverBits> kept;
        const auto keep_unless = [&](CoverBits bits, CoverBits::reference alive, const auto& beats) {
            spent_ += kept.size() * 4;
            alive = spent_ > effort_ || std::none_of(kept.begin(), kept.end(), [&](const CoverBits& other) {
                        return beats(other, bits);
                    });
            if (alive)
                kept.push_back(std::move(bits));
        };
        for (const std::size_t set : by_gain(problem.allowed, problem.open))
            keep_unless(
                sets_[set] & problem.open, problem.allowed[set],
                [](const CoverBits& other, const CoverBits& bits) { return bits.is_subset_of(other); });
        kept.clear();
        for (const std::size_t element : by_scarcity(problem))
            keep_unless(
                holders_[element] & problem.allowed, problem.open[element],
                [](const CoverBits& other, const CoverBits& bits) { return other.is_subset_of(bits); });
        return problem.open.count() + problem.allowed.count() < before;
    }

    std::vector<std::size_t> greedy(Problem problem) {
        std::vector<std::size_t> taken;
        while (problem.open.any()) {
            taken.push_back(by_gain(problem.allowed, problem.open).front());
            problem.open -= sets_[taken.back()];
        }
        return taken;
    }

    // Elements that share no set need one each; and no set covers more than the largest.
    std::size_t lower_bound(const Problem& problem, const std::vector<std::size_t>& scarce_first) {
        std::size_t apart = 0;
        CoverBits used(sets_.size());
        for (const std::size_t element : scarce_first)
            if (!holders_[element].intersects(used)) {
                used |= holders_[element] & problem.allowed;
                ++apart;
            }
        std::size_t largest = 1;
        for (const std::size_t set : cover_members(problem.allowed))
            largest = std::max(largest, gain(set, problem.open));
        return std::max(apart, (scarce_first.size() + largest - 1) / largest);
    }

    // False if it gave up.
    bool search(Problem problem) {
        if (problem.open.none()) {
            if (taken_.size() < best_.size())
                best_ = taken_;
            return true;
        }
        const std::vector<std::size_t> scarce_first = by_scarcity(problem);
        const std::size_t bound = taken_.size() + lower_bound(problem, scarce_first);
        for (const std::size_t set :
             by_gain(holders_[scarce_first.front()] & problem.allowed, problem.open)) {
            if (bound >= best_.size())
                break;
            problem.allowed[set] = false; // later branches are the covers without it
            taken_.push_back(set);
            const bool finished = spent_ < effort_ && search({problem.open - sets_[set], problem.allowed});
            taken_.pop_back();
            if (!finished)
                return false;
        }
        return true;
    }

    void drop_redundant() {
        for (std::size_t at = best_.size(); at-- > 0;) {
            CoverBits others(wanted_.size());
            for (const std::size_t set : best_)
                if (set != best_[at])
                    others |= sets_[set];
            if (others == wanted_)
                best_.erase(best_.begin() + at);
        }
    }

    std::vector<CoverBits> sets_;    // the elements of each set
    std::vector<CoverBits> holders_; // the sets of each element
    CoverBits wanted_;
    std::vector<std::size_t> taken_;
    std::vector<std::size_t> best_;
    std::uint64_t effort_;
    std::uint64_t spent_ = 0;
};

} // namespace

Cover smallest_cover(const std::vector<std::vector<std::size_t>>& sets, std::uint64_t effort) {
    return CoverSearch(sets, effort).run();
}

} // namespace pest
