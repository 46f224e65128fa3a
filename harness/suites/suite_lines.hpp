// What the readers of the forms of suite share.
#pragma once

#include "base/error.hpp"
#include "base/files.hpp"
#include "corpus/signature.hpp"

#include <functional>
#include <optional>
#include <vector>

namespace pest {

// An Error in one row of a file. The reader that threw it goes on with the next row if it is asked again.
class RowError : public Error {
  public:
    RowError(const fs::path& file, std::size_t row, std::string_view cause)
        : Error(fmt::format("{}:{}: {}", file.string(), row, cause)), row(row), cause(cause) {}

    std::size_t row;
    std::string cause;
};

// UTF-8 without a byte-order mark, from UTF-16 if the mark says so. Other bytes stay as they are.
std::string decoded_text(std::string bytes);

// A file or a pipe, line by line, as decoded_text gives it and without line endings.
class SuiteLines {
  public:
    SuiteLines(fs::path path, std::size_t longest_line);
    static SuiteLines of_bytes(fs::path name, std::string bytes);

    std::optional<std::string_view> next(); // valid until the next call
    const fs::path& path() const { return path_; }
    std::size_t number() const { return number_; }
    void renumber(std::size_t number) { number_ = number; } // of the last line
    bool ended_with_crlf() const { return crlf_; }
    bool has_cr_endings() const { return ending_ == '\r'; }

    // The lines after the mark are kept, and can be read again.
    void mark() { mark_ = start_; }
    void rewind() { start_ = mark_.value_or(start_); }

    // The whole lines that are next, as far as they have been fetched, to look at before any is read.
    SuiteLines opening() const;

    [[noreturn]] void refuse(std::size_t line, std::string_view cause) const;

  private:
    SuiteLines() = default;
    void read_more();
    void decode();

    fs::path path_;
    Descriptor file_;
    std::size_t longest_line_ = 0;
    std::string buffer_;
    std::size_t start_ = 0;
    std::optional<std::size_t> mark_;
    std::size_t number_ = 0;
    char ending_ = '\n';
    bool at_end_ = false;
    bool crlf_ = false;
};

struct SuiteEntry {
    std::string_view input; // valid until the next entry is read
    std::optional<std::string> expected;
    std::size_t row = 0;
    bool complete = false; // a whole program's test that needs nothing more from the disk
};

// Gives a suite's next test, if it has one.
using SuiteSource = std::function<std::optional<SuiteEntry>()>;

SuiteSource csv_source(SuiteLines lines, const std::vector<Parameter>& parameters);
SuiteSource spreadsheet_source(const fs::path& name, std::string_view bytes,
                               const std::vector<Parameter>& parameters);
// The files that a whole program's tests name are in `folder`.
SuiteSource jsonl_source(SuiteLines file, const fs::path& folder, bool whole_program);

std::string test_too_long();

// ``` or ```csv, as around a block that was copied from a page of Markdown.
bool is_markdown_fence(std::string_view line);

} // namespace pest
