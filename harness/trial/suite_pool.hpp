// The tests of many suites in one batch. A test that several of them hold is there once.
#pragma once

#include "generate/test_stream.hpp"

namespace pest {

struct SuitePool {
    // Some or all of one suite.
    struct Part {
        std::size_t suite = 0;
        std::vector<std::uint32_t> tests;
    };
    Tests tests;
    std::vector<Part> parts;
};

// Each set of each strategy is a suite; they are numbered from 0 in that order.
void for_each_pool(const Workbench& bench, const std::vector<StrategySpec>& strategies, std::uint64_t seed,
                   unsigned jobs, const std::function<void(const SuitePool&)>& use);

// Rows of bits, all of one length.
class BitRows {
  public:
    BitRows() = default;
    BitRows(std::size_t rows, std::size_t bits) : words_((bits + 63) / 64), bits_(rows * words_) {}

    std::size_t words() const { return words_; }
    std::span<std::uint64_t> operator[](std::size_t row) { return {bits_.data() + row * words_, words_}; }
    std::span<const std::uint64_t> operator[](std::size_t row) const {
        return {bits_.data() + row * words_, words_};
    }

    bool has(std::size_t row, std::size_t bit) const {
        return ((*this)[row][bit / 64] >> bit % 64 & 1U) != 0;
    }
    void set(std::size_t row, std::size_t bit) { (*this)[row][bit / 64] |= std::uint64_t{1} << bit % 64; }
    void clear(std::size_t row, std::size_t bit) {
        (*this)[row][bit / 64] &= ~(std::uint64_t{1} << bit % 64);
    }
    std::size_t count(std::size_t row) const;

    // Here a row is a suite, and in `of_tests` a test of the pool. Each suite gains the bits of its tests.
    void gather(const SuitePool& pool, const BitRows& of_tests);

  private:
    std::size_t words_ = 0;
    std::vector<std::uint64_t> bits_;
};

} // namespace pest
