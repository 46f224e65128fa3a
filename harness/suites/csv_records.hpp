// The records of a CSV or TSV file, and which of them is its header.
#pragma once

#include "suites/suite_lines.hpp"

namespace pest {

struct CsvDialect {
    char separator = ',';
    bool padded = false; // blanks around a field are layout, and not part of it
    bool crlf = false;   // line breaks inside quotes were turned into CRLF with the others
};

struct CsvRecord {
    std::size_t line = 0;
    bool quoted = false;                            // some field is
    std::vector<std::optional<std::string>> fields; // a field with nothing in it, not even quotes, is empty

    std::string_view operator[](std::size_t column) const;
    std::size_t filled() const; // how many fields hold more than white space
    std::size_t width() const;  // up to the last of those
    bool is_fence() const;      // of Markdown
};

// False at the end of the file.
bool read_record(SuiteLines& lines, const CsvDialect& dialect, CsvRecord& record);

struct CsvHeader {
    CsvDialect dialect;
    std::size_t last_line = 0;
    std::vector<std::string> names; // trimmed, in lower case; none if the file is empty
};

// Looks past titles and empty rows, and tries each separator. `lines` stays at its start.
CsvHeader find_header(const SuiteLines& lines, char usual_separator,
                      const std::vector<std::string>& parameters);

} // namespace pest
