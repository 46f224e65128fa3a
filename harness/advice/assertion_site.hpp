// Where an assertion can stand in a source file, and the file with assertions in it.
#pragma once

#include "mutation/metamutant.hpp"

namespace pest {

// A statement after which its stored value can be read again. Offsets are into one of Metamutant::sources.
struct AssertionSite {
    std::size_t file = 0;
    std::size_t begin = 0; // of the location
    Sequel sequel;
};

// Why no assertion can follow the location; empty if one can.
std::string assertion_obstacle(const Location& location);

inline AssertionSite assertion_site(const Location& location) {
    return {location.span.file, location.span.begin, location.sequel};
}

struct Assertion {
    std::size_t location = 0;
    AssertionSite site;
    std::string predicate; // in the file's language
};

// Text to put at an offset.
struct Insertion {
    std::size_t at = 0;
    std::string text;
};

// What adds the assertion, laid out like the code around it.
std::vector<Insertion> assertion_insertions(std::string_view source, const Assertion& assertion);
// What declares assert; nothing if the file includes its header already.
std::optional<Insertion> assert_header_insertion(const SourceFile& file);

// Those at one offset keep their order.
std::string with_insertions(std::string_view source, const std::vector<Insertion>& insertions);

// The program with the assertions in it.
Program asserted_program(const Metamutant& metamutant, const std::vector<Assertion>& assertions);

// The current folder if it holds the sources, or else the nearest one that does.
fs::path source_root(const Metamutant& metamutant);

// The same change, for `patch -p1` in `root`.
std::string assertion_patch(const Metamutant& metamutant, const std::vector<Assertion>& assertions,
                            const fs::path& root);

// The program's file or header at this path, which is added as a header if it is neither.
SourceFile& file_of(Program& program, const SourceFile& source);

} // namespace pest
