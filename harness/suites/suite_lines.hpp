// What the readers of the forms of suite share.
#pragma once

#include "base/error.hpp"
#include "base/files.hpp"

#include <functional>
#include <optional>
#include <vector>

namespace pest {

// A file or a pipe, line by line, without a byte-order mark or line endings.
class SuiteLines {
  public:
    SuiteLines(fs::path path, std::size_t longest_line);

    std::optional<std::string_view> next(); // valid until the next call
    std::size_t number() const { return number_; }
    bool ended_with_crlf() const { return crlf_; }
    bool has_cr_endings() const { return ending_ == '\r'; }

    // The whole lines at the start of the file, to look at before any is read.
    SuiteLines opening() const;

    [[noreturn]] void refuse(std::size_t line, std::string_view cause) const;

  private:
    SuiteLines() = default;
    void read_more();

    fs::path path_;
    Descriptor file_;
    std::size_t longest_line_ = 0;
    std::string buffer_;
    std::size_t start_ = 0;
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

SuiteSource table_source(const fs::path& suite, char usual_separator,
                         const std::vector<std::string>& parameters);
SuiteSource jsonl_source(const fs::path& suite, bool whole_program);

std::string test_too_long();

// ``` or ```csv, as around a block that was copied from a page of Markdown.
bool is_markdown_fence(std::string_view line);

} // namespace pest
