// Conditions that every value seen at a location satisfies.
#pragma once

#include "mutation/observer.hpp"

namespace pest {

struct Predicate {
    std::string text;         // such as "low <= high"
    std::vector<bool> breaks; // for each forced sample: whether the forced value makes it false
};

// Signs, bounds, remainders and relations to the variables in scope, the plainest first. Those that no forced
// value breaks are left out, and so are those that merely repeat the statement.
std::vector<Predicate> observed_predicates(const Location& location, std::span<const LocationSample> seen,
                                           std::span<const LocationSample> forced);

// A few predicates that together break the most, each adding enough to be worth reading.
Predicate strongest_conjunction(const std::vector<Predicate>& predicates);

} // namespace pest
