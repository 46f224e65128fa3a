// A list of tests, packed end to end so that adding one seldom allocates.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pest {

inline constexpr std::size_t max_test_bytes = std::size_t{16} << 20U;

class Tests {
  public:
    void add(std::string_view input) {
        bytes_.append(input);
        ends_.push_back(bytes_.size());
    }

    // `row` is the test's line in its suite file, from 1, or 0 if it has none.
    void add(std::string_view input, std::optional<std::string> expected, std::size_t row = 0) {
        add(input);
        notes_.resize(size());
        notes_.back() = {std::move(expected), row};
    }

    std::string_view operator[](std::size_t test) const {
        const std::size_t begin = test == 0 ? 0 : ends_[test - 1];
        return {bytes_.data() + begin, ends_[test] - begin};
    }

    const std::string* expected(std::size_t test) const {
        return test < notes_.size() && notes_[test].expected ? &*notes_[test].expected : nullptr;
    }

    std::size_t row(std::size_t test) const { return test < notes_.size() ? notes_[test].row : 0; }
    std::size_t size() const { return ends_.size(); }
    std::size_t bytes() const { return bytes_.size(); }
    bool empty() const { return ends_.empty(); }

    void clear() {
        bytes_.clear();
        ends_.clear();
        notes_.clear();
    }

  private:
    struct Note {
        std::optional<std::string> expected;
        std::size_t row = 0;
    };
    std::string bytes_;
    std::vector<std::size_t> ends_;
    std::vector<Note> notes_;
};

} // namespace pest
