// Seeded mutation of well-formed samples, for parsers.
#pragma once

#include "base/error.hpp"
#include "base/text.hpp"
#include "testing/testing.hpp"

#include <cstdlib>
#include <functional>
#include <pest/random.hpp>

namespace pest::testing {

inline std::string mutated(const std::vector<std::string>& samples, Random& random) {
    static const std::vector<std::string> awkward{{'\0'},
                                                  "\n",
                                                  "\r",
                                                  "\r\n",
                                                  "\t",
                                                  " ",
                                                  "\"",
                                                  "'",
                                                  "\\",
                                                  ",",
                                                  ";",
                                                  ":",
                                                  "=",
                                                  "<",
                                                  ">",
                                                  "[",
                                                  "]",
                                                  "{",
                                                  "}",
                                                  "@@",
                                                  "-",
                                                  "+",
                                                  ".",
                                                  "/",
                                                  "..",
                                                  "0",
                                                  "-1",
                                                  "1e999",
                                                  "4294967296",
                                                  "18446744073709551615",
                                                  "99999999999999999999",
                                                  "\xff",
                                                  "\xc3",
                                                  "\xef\xbb\xbf"};
    std::string text = random.pick(samples);
    for (std::size_t edits = 1 + random.index(4); edits > 0; --edits) {
        const std::size_t at = random.index(text.size() + 1);
        const std::string& other = random.pick(samples);
        const std::string piece = other.substr(random.index(other.size() + 1));
        const std::string pieces[] = {"", random.pick(awkward),
                                      std::string(1, static_cast<char>(random.index(256))),
                                      piece.substr(0, random.index(24))};
        const std::size_t lengths[] = {0, 0, 1, 1, random.index(12), random.index(text.size() + 1)};
        const std::size_t length = lengths[random.index(std::size(lengths))];
        text.replace(at, length, pieces[random.index(std::size(pieces))]);
    }
    return text;
}

// `parse` must take each sample, and take each mutant or refuse it with an Error that mentions `place`.
// PEST_FUZZ_ROUNDS asks for a longer run.
inline void fuzz(const std::vector<std::string>& samples, std::string_view place,
                 const std::function<void(const std::string&)>& parse) {
    for (const std::string& sample : samples)
        parse(sample);
    const char* wanted = std::getenv("PEST_FUZZ_ROUNDS");
    const int rounds = parse_number<int>(wanted != nullptr ? wanted : "").value_or(1500);
    Random random(1994);
    int taken = 0;
    for (int round = 0; round < rounds; ++round) {
        const std::string text = mutated(samples, random);
        INFO("on ", printable(text));
        try {
            parse(text);
            ++taken;
        } catch (const Error& error) {
            REQUIRE_MESSAGE(contains(error.what(), place), error.what());
        } catch (const std::exception& error) {
            FAIL(std::string(error.what()));
        }
    }
    CHECK_MESSAGE(taken > rounds / 100, "too few mutants get past the first checks");
}

} // namespace pest::testing
