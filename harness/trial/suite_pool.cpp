#include "trial/suite_pool.hpp"

#include <algorithm>
#include <bit>
#include <fmt/format.h>
#include <unordered_map>

namespace pest {
namespace {

// Pools start small, since what the first tests of a long suite kill need not be watched in the rest.
constexpr std::size_t first_pool_tests = 2048;
constexpr std::size_t most_pool_tests = 16384;
constexpr std::size_t most_pool_bytes = std::size_t{16} << 20U;
constexpr std::size_t most_pool_entries = std::size_t{1} << 22U;

class PoolMaker {
  public:
    explicit PoolMaker(const std::function<void(const SuitePool&)>& use) : use_(use) {}

    void add(std::size_t suite, std::string_view input, const std::string* expected) {
        const auto answer = expected != nullptr ? std::optional(*expected) : std::nullopt;
        const std::string key =
            fmt::format("{} {}{}", answer ? std::ssize(*answer) : -1, answer.value_or(""), input);
        const auto [known, added] = numbers_.try_emplace(key, pool_.tests.size());
        if (added)
            pool_.tests.add(input, answer);
        if (pool_.parts.empty() || pool_.parts.back().suite != suite)
            pool_.parts.push_back({suite});
        pool_.parts.back().tests.push_back(known->second);
        if (++entries_ == most_pool_entries || pool_.tests.size() == room_ ||
            pool_.tests.bytes() >= most_pool_bytes)
            flush();
    }

    void flush() {
        if (!pool_.tests.empty())
            use_(pool_);
        pool_ = {};
        numbers_.clear();
        entries_ = 0;
        room_ = std::min(2 * room_, most_pool_tests);
    }

  private:
    const std::function<void(const SuitePool&)>& use_;
    SuitePool pool_;
    std::unordered_map<std::string, std::uint32_t> numbers_;
    std::size_t entries_ = 0;
    std::size_t room_ = first_pool_tests;
};

} // namespace

void for_each_pool(const Workbench& bench, const std::vector<StrategySpec>& strategies, std::uint64_t seed,
                   unsigned jobs, const std::function<void(const SuitePool&)>& use) {
    PoolMaker maker(use);
    TestChunk chunk;
    std::size_t suites_before = 0;
    for (const StrategySpec& strategy : strategies) {
        for (TestStream stream(bench, strategy, seed, jobs); stream.next(chunk);)
            for (const TestChunk::Part& part : chunk.parts)
                for (std::size_t test = part.begin; test < part.end; ++test)
                    maker.add(suites_before + part.set - 1, chunk.tests[test], chunk.tests.expected(test));
        suites_before += strategy.sets;
    }
    maker.flush();
}

std::size_t BitRows::count(std::size_t row) const {
    std::size_t total = 0;
    for (const std::uint64_t word : (*this)[row])
        total += std::popcount(word);
    return total;
}

void BitRows::gather(const SuitePool& pool, const BitRows& of_tests) {
    for (const SuitePool::Part& part : pool.parts) {
        const std::span<std::uint64_t> row = (*this)[part.suite];
        for (const std::uint32_t test : part.tests)
            std::ranges::transform(row, of_tests[test], row.begin(), std::bit_or());
    }
}

} // namespace pest
