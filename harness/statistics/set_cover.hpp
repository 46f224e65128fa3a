// The fewest sets whose union is that of them all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace pest {

struct Cover {
    std::vector<std::size_t> chosen; // indices of sets, rising
    std::size_t lower_bound = 0;     // no cover is smaller
};

// Each set lists its elements. The search stops after about `effort` operations on words, so that its result
// does not depend on the machine; no chosen set is redundant even then.
Cover smallest_cover(const std::vector<std::vector<std::size_t>>& sets, std::uint64_t effort = 2'000'000'000);

} // namespace pest
