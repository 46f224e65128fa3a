// How far tests get with a fault: they reach it, it infects the state, and they fail.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace pest {

// Of one test. Each stage implies those before it.
enum class Contact : std::uint8_t { none, reached, maybe_infected, infected, failed };

// Why no test failed. `unclear` is for a fault that was perhaps infected, and never for certain.
enum class Miss : std::uint8_t { unreached, uninfected, unclear, masked };
inline constexpr std::array all_misses{Miss::unreached, Miss::uninfected, Miss::masked, Miss::unclear};

inline std::string_view name_of(Miss miss) {
    constexpr std::array names{"unreached", "uninfected", "unclear", "masked"};
    return names[static_cast<std::size_t>(miss)];
}

// Of valid tests.
class FaultCounts {
  public:
    void count(Contact contact, std::size_t tests = 1) { tests_[static_cast<std::size_t>(contact)] += tests; }

    void add(const FaultCounts& more) {
        for (std::size_t stage = 0; stage < tests_.size(); ++stage)
            tests_[stage] += more.tests_[stage];
    }

    std::size_t reached() const { return at_least(Contact::reached); }
    std::size_t infected() const { return at_least(Contact::maybe_infected); } // at most, unless exact
    bool exact() const { return infected() == at_least(Contact::infected); }

    // Of one fault; none if a test failed.
    std::optional<Miss> miss() const {
        if (at_least(Contact::failed) > 0)
            return std::nullopt;
        return at_least(Contact::infected) > 0 ? Miss::masked
               : infected() > 0                ? Miss::unclear
               : reached() > 0                 ? Miss::uninfected
                                               : Miss::unreached;
    }

  private:
    std::size_t at_least(Contact contact) const {
        std::size_t sum = 0;
        for (auto stage = static_cast<std::size_t>(contact); stage < tests_.size(); ++stage)
            sum += tests_[stage];
        return sum;
    }

    std::array<std::size_t, static_cast<std::size_t>(Contact::failed) + 1> tests_{};
};

} // namespace pest
