#include "statistics/set_cover.hpp"
#include "testing/testing.hpp"

#include <bit>
#include <pest/random.hpp>
#include <set>

using namespace pest;

namespace {

using CoverSets = std::vector<std::vector<std::size_t>>;

CoverSets random_cover_sets(Random& random, std::size_t count, std::size_t elements, std::int64_t one_in) {
    CoverSets sets(count);
    for (std::vector<std::size_t>& set : sets)
        for (std::size_t element = 0; element < elements; ++element)
            if (random.integer(1, one_in) == 1)
                set.push_back(element);
    return sets;
}

} // namespace

TEST_CASE("a cover is as small as the smallest of all subsets, or says that it may not be") {
    Random random(7);
    int cut_short = 0;
    for (int round = 0; round < 400; ++round) {
        const CoverSets sets = random_cover_sets(random, random.integer(0, 12), 20, random.integer(2, 5));
        std::vector<unsigned> unions{0}; // by subset
        for (const std::vector<std::size_t>& set : sets) {
            unsigned bits = 0;
            for (const std::size_t element : set)
                bits |= 1U << element;
            for (std::size_t subset = 0, count = unions.size(); subset < count; ++subset)
                unions.push_back(unions[subset] | bits);
        }
        std::size_t least = sets.size();
        for (std::size_t subset = 0; subset < unions.size(); ++subset)
            if (unions[subset] == unions.back())
                least = std::min<std::size_t>(least, std::popcount(subset));

        for (const std::uint64_t effort : {0, 3000, 1'000'000'000}) {
            const Cover cover = smallest_cover(sets, effort);
            std::size_t subset = 0;
            for (const std::size_t set : cover.chosen)
                subset |= std::size_t{1} << set;
            REQUIRE(unions[subset] == unions.back());
            for (const std::size_t set : cover.chosen)
                REQUIRE(unions[subset ^ (std::size_t{1} << set)] != unions.back());
            REQUIRE(cover.lower_bound <= least);
            REQUIRE((cover.lower_bound == cover.chosen.size() || effort <= 3000));
            cut_short += cover.chosen.size() > least ? 1 : 0;
        }
    }
    CHECK(cut_short > 0);
}

TEST_CASE("a problem too hard for the effort still gets a cover") {
    Random random(7);
    const CoverSets sets = random_cover_sets(random, 500, 300, 30);
    const Cover cover = smallest_cover(sets, 5'000'000);
    std::set<std::size_t> covered;
    for (const std::size_t set : cover.chosen)
        covered.insert(sets[set].begin(), sets[set].end());
    CHECK(covered.size() == 300);
    CHECK(cover.lower_bound < cover.chosen.size());
}
