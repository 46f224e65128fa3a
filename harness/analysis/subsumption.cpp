#include "analysis/subsumption.hpp"

namespace pest {

Subsumption::Subsumption(std::size_t faults) : killed_(faults), alone_(faults, std::vector<bool>(faults)) {}

void Subsumption::add(const std::vector<std::vector<bool>>& kills) {
    for (std::size_t a = 0; a < kills.size(); ++a)
        for (std::size_t test = 0; test < kills[a].size(); ++test) {
            if (!kills[a][test])
                continue;
            killed_[a] = true;
            for (std::size_t b = 0; b < kills.size(); ++b)
                if (!kills[b][test])
                    alone_[a][b] = true;
        }
}

bool Subsumption::subsumed(std::size_t fault) const {
    for (std::size_t other = 0; other < killed_.size(); ++other)
        if (killed_[other] && !alone_[other][fault] && (alone_[fault][other] || other < fault))
            return true;
    return false;
}

} // namespace pest
