// What a module's inputs.cpp includes: its input model builds one test from a sequence of bounded choices.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <source_location>
#include <string>

namespace pest {

// One question that a model asks. Shrinking moves each answer towards the value nearest to zero.
struct Choice {
    std::int64_t low = 0;
    std::int64_t high = 0;  // inclusive
    std::uint32_t site = 0; // the same for every question asked at one place in the model's source
    bool ordered = true;    // a quantity, as opposed to one of several alternatives
};

class Choices {
    using Site = std::source_location;

  public:
    virtual ~Choices() = default;

    // A value in [choice.low, choice.high]. Strategies implement this; models call the functions below.
    virtual std::int64_t draw(const Choice& choice) = 0;

    std::int64_t integer(std::int64_t low, std::int64_t high, Site site = Site::current()) {
        return draw({low, high, id(site), true});
    }

    // Which of `count` alternatives, from 0.
    std::size_t index(std::size_t count, Site site = Site::current()) {
        return static_cast<std::size_t>(draw({0, static_cast<std::int64_t>(count) - 1, id(site), false}));
    }

    // True for one of `count` alternatives, and false when shrunk.
    bool one_in(std::size_t count, Site site = Site::current()) { return index(count, site) == count - 1; }

    template <class T> T pick(std::initializer_list<T> options, Site site = Site::current()) {
        return options.begin()[index(options.size(), site)];
    }

  private:
    static std::uint32_t id(Site site) { return site.line() << 8U | (site.column() & 0xffU); }
};

} // namespace pest

// The model. It keeps no state between calls, and ends whatever the answers are.
__attribute__((visibility("default"))) std::string make_test(pest::Choices& choose);
