// The cells of .xlsx and .ods files, which are zips of XML.
//
// Orcus is not used: version 0.17 keeps only the last line of a cell in .ods, drops its tabs and repeated
// spaces, and loses every inline string in .xlsx, all without an error.
#pragma once

#include "base/files.hpp"
#include "suites/sheet_row.hpp"
#include "suites/xml.hpp"

namespace pest {

struct Worksheet {
    std::string name;
    std::vector<SheetRow> rows; // those that hold anything, in order
    std::size_t width = 0;
};

bool is_spreadsheet(const fs::path& name); // by its ending

// The sheets that hold anything. A formula gives the value that was saved with it.
std::vector<Worksheet> read_spreadsheet(const fs::path& name, std::string_view bytes);

std::string column_letters(std::size_t column); // A for 0

// What the readers of the two formats share.

struct SheetCell {
    std::string text;
    std::string mangled; // what it is if it cannot be what was typed, such as "the date"
};

SheetCell number_cell(std::string_view stored);

// Holds a file to the limits, whatever it repeats or claims.
class WorkbookReader {
  public:
    WorkbookReader(const fs::path& name, std::string_view zip) : name_(name), zip_(zip) {}

    XmlNode part(const fs::path& name); // an empty node if there is none

    void start_sheet(std::string_view name) { sheets_.push_back({std::string(name)}); }
    void add_cell(std::size_t row, std::size_t column, const SheetCell& cell); // rows from 1, in order
    void spend(std::size_t bytes);                                             // before they are allocated
    [[noreturn]] void refuse(std::string_view cause) const;

    std::vector<Worksheet> take_sheets();

  private:
    std::string name_;
    std::string_view zip_;
    std::vector<Worksheet> sheets_;
    std::size_t bytes_ = 0;
};

void read_xlsx(const XmlNode& workbook, WorkbookReader& reader);
void read_ods(const XmlNode& content, WorkbookReader& reader);

} // namespace pest
