// Which row of a table is its header, and which columns hold the test and its answer.
#pragma once

#include "corpus/signature.hpp"
#include "suites/sheet_row.hpp"

#include <span>

namespace pest {

// How much a row looks like a header. The greater is the likelier.
struct HeaderEvidence {
    std::size_t exact_names = 0; // input, expected, or a parameter's
    std::size_t known_names = 0; // those, and the usual ones for an input or an answer
    std::size_t filled = 0;

    auto operator<=>(const HeaderEvidence&) const = default;
};

struct TableHeader {
    SheetRow row; // numbered 0 if the table is empty
    HeaderEvidence evidence;
};

// Among a table's first rows that hold anything, of which some may be titles.
TableHeader find_header(std::span<const SheetRow> opening, const std::vector<Parameter>& parameters);

// Whether a line of text names both an input and an answer, as "input,expected" does.
bool is_header_line(std::string_view line);

struct TestColumns {
    std::vector<std::string> names;  // in lower case
    std::vector<std::size_t> inputs; // joined by spaces, they are the test
    std::optional<std::size_t> expected;
    bool by_name = false; // the inputs' own names say what they are, so any other column may be ignored
};

// An Error gives the ambiguity, and no place.
TestColumns test_columns(const SheetRow& header, const std::vector<Parameter>& parameters);

// Of a cell in the header: in lower case, without blanks or typography.
std::string column_name(std::string_view cell);

} // namespace pest
