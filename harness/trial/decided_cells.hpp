#pragma once

#include "runtime/verdict.hpp"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <vector>

namespace pest {

// The cells of one variant whose verdict came from a limit or the sandbox of PEST's, which results must own
// up to.
class DecidedCells {
  public:
    void count(Reason reason) {
        if (decided_by_pest(reason))
            ++cells_[reason];
    }

    void add(const DecidedCells& more) {
        for (const auto [reason, cells] : more.cells_)
            cells_[reason] += cells;
    }

    bool any_unjudged() const {
        return std::ranges::any_of(
            cells_, [](const auto& each) { return verdict_of(each.first) == Verdict::unjudged; });
    }

    std::vector<std::string> sentences(std::string_view subject) const {
        std::vector<std::string> all;
        all.reserve(cells_.size());
        for (const auto [reason, cells] : cells_)
            all.push_back(fmt::format("{} {}: {} on {} test{}.", subject, words_of(reason),
                                      name_of(verdict_of(reason)), cells, cells == 1 ? "" : "s"));
        return all;
    }

  private:
    std::map<Reason, std::size_t> cells_;
};

} // namespace pest
