// A set of strings that forgets old ones as new ones come.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace pest::hunt {

class Recent {
  public:
    // Whether it is new.
    bool add(std::string_view text) {
        const std::size_t hash = std::hash<std::string_view>()(text);
        const auto mark = static_cast<std::uint16_t>(hash >> 48U);
        return std::exchange(marks_[hash % marks_.size()], mark) != mark;
    }

  private:
    std::array<std::uint16_t, 1U << 16U> marks_{};
};

} // namespace pest::hunt
