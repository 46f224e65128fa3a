// The records of a CSV or TSV file.
#pragma once

#include "suites/sheet_row.hpp"
#include "suites/suite_lines.hpp"

namespace pest {

struct CsvDialect {
    char separator = ',';
    bool padded = false; // blanks around a field are layout, and not part of it
    bool crlf = false;   // line breaks inside quotes were turned into CRLF with the others
};

// False at the end of the file. A record counts as one line, however many it spans. After a RowError,
// reading goes on below the record's first line, so a stray quote costs only its row.
bool read_record(SuiteLines& lines, const CsvDialect& dialect, SheetRow& record);

// Takes Excel's `sep=` line, if the file starts with one, and gives the separators that the file may have,
// the usual one first.
std::string possible_separators(SuiteLines& lines);

} // namespace pest
