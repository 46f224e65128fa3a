// What a white-box strategy learns about the program under test, and about each test that it made.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pest {

// A two-way decision: a condition (each operand of && and || is one), a comparison, or a switch's case.
// Its outcomes are numbered 2 x branch (false) and 2 x branch + 1 (true).
struct Branch {
    std::string file;
    std::uint32_t line = 0;
    // The outcomes on which it is control dependent, through calls too; empty if it always runs.
    std::vector<std::uint32_t> controls;
};

// What one test did at a branch that it reached. A switch's cases count false only if distances are wanted.
struct Hit {
    std::uint32_t branch = 0;
    std::array<std::uint16_t, 2> count{}; // times false and true, at most 65535
};

// How near a test came to the other outcome of a branch.
struct Approach {
    // The least branch distance, over all its evaluations, to the outcome that was never taken; else 0.
    double miss = 0;
    // A bit for each size of left - right that was seen: bit 32 for 0, 32 + n or 32 - n for n binary digits.
    std::uint64_t gaps = 0;
};

// The sizes of the values that one arithmetic operation gave in one test, as bits like Approach::gaps.
struct Spread {
    std::uint32_t operation = 0;
    std::uint64_t sizes = 0;
};

// The operands of one evaluation of a comparison.
struct Comparison {
    enum class Kind : std::uint8_t { integer, real, text };
    static constexpr std::size_t max_bytes = 32;

    std::uint32_t branch = 0;
    Kind kind = Kind::integer;
    bool constant = false; // the right operand is fixed in the source
    std::array<std::uint8_t, 2> size{};
    std::array<std::array<char, max_bytes>, 2> bytes{};

    // Side 0 is the left one.
    std::string_view text(int side) const { return {bytes[side].data(), size[side]}; }
    std::int64_t integer(int side) const { return as<std::int64_t>(side); }
    double real(int side) const { return as<double>(side); }

  private:
    template <class Number> Number as(int side) const {
        Number number;
        std::memcpy(&number, bytes[side].data(), sizeof number);
        return number;
    }
};

// What to record for a batch of tests. Each part slows the runs a little.
struct Wanted {
    bool hits = false;
    bool distances = false; // Approach::miss; implies hits
    bool gaps = false;      // Approach::gaps; implies hits
    bool spreads = false;
    bool comparisons = false;
    bool mutants = false; // run the live mutants that each test infects; those runs count against the budget
    // For each branch and then each operation, 0 to save time by recording no more than its hits. Empty for
    // all.
    std::span<const std::uint8_t> watched;

    bool any() const { return hits || distances || gaps || spreads || comparisons || mutants; }
};

// One test's feedback. An invalid test has none.
struct Trace {
    bool valid = false;
    bool killed = false;                  // its verdict was not `pass`
    std::span<const Hit> hits;            // in order of branch
    std::span<const Approach> approaches; // one for each hit, if distances or gaps are wanted
    std::span<const Spread> spreads;
    std::span<const Comparison> comparisons;

    // The branch distance of hits[hit] to an outcome: 0 if the test took it.
    double distance(std::size_t hit, bool outcome) const {
        return hits[hit].count[outcome ? 1 : 0] != 0 ? 0 : approaches[hit].miss;
    }
};

// A test that was the first to infect, or to kill, a mutant of the program under test.
struct MutantEvent {
    std::uint32_t test = 0; // in the batch
    std::uint32_t mutant = 0;
    bool killed = false;
};

// Of one batch. The views last until the next batch runs.
struct Feedback {
    std::span<const Branch> branches; // of the whole program, the same for every batch
    std::size_t operations = 0;       // Spread::operation is below this
    std::size_t mutants = 0;          // MutantEvent::mutant is below this
    std::span<const Trace> tests;
    std::span<const MutantEvent> mutant_events; // a mutant is infected before it is killed
    std::size_t mutant_runs = 0;                // what they cost, beyond the tests themselves
};

} // namespace pest
