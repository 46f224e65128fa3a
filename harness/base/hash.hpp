#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pest {

// A hash of a sequence of fields, the same on every machine: ("ab", "c") differs from ("a", "bc").
class Hash {
  public:
    Hash& add(std::string_view field);
    Hash& add(std::uint64_t field);

    std::uint64_t number() const { return low_; }
    std::string hex() const; // 32 digits

  private:
    std::uint64_t low_ = 0;
    std::uint64_t high_ = 0;
};

} // namespace pest
