// Suites on disk: .txt, .csv, .tsv, .jsonl, .xlsx, .ods, a folder, what AFL++ leaves, or a Test-Comp suite.
#pragma once

#include "base/files.hpp"
#include "corpus/signature.hpp"

#include <memory>
#include <pest/tests.hpp>

namespace pest {

struct NamedFile;

// The oracle's parameters if a test is their values, and otherwise none.
std::vector<Parameter> field_parameters(const Signature& signature);

// Streams a suite, in bounded memory. Whatever is malformed or ambiguous is an Error that names file and row.
class SuiteReader {
  public:
    // A whole program's tests come packed with their standard input and files (see program_test.hpp).
    // `parameters` are the field_parameters, which say what a table's columns and a Test-Comp value mean.
    SuiteReader(const fs::path& suite, bool whole_program, const std::vector<Parameter>& parameters = {});
    // A table or JSON Lines from somebody else: no other file is read, whatever the tests name.
    static SuiteReader of_file(const NamedFile& file, bool whole_program,
                               const std::vector<Parameter>& parameters);
    ~SuiteReader();
    SuiteReader(SuiteReader&&) noexcept;

    // Appends up to `count` tests, and stops early once `tests` holds `bytes`. False if none was left.
    bool read(Tests& tests, std::size_t count, std::size_t bytes = std::size_t{64} << 20U);

    struct State;

  private:
    explicit SuiteReader(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

// One line of a .jsonl suite, whose files are in `folder`. An Error gives the cause and no place.
void add_json_test(Tests& tests, std::string_view line, const fs::path& folder, bool whole_program);

// All of a suite that is known to be small.
Tests read_suite(const fs::path& suite, bool whole_program);

// The suites in a module's suites/ folder, by name.
std::vector<fs::path> suites_in(const fs::path& module_folder);

enum class SuiteForm { text, csv, tsv, jsonl, folder };

// The form to write: a folder if it is one or ends in /; otherwise by its ending.
SuiteForm suite_form(const fs::path& suite);

// By its name, or by its first byte where the name says nothing.
bool holds_json_lines(const NamedFile& file);

// What reads back as exactly these tests, with their expected answers where the form has them. A test that
// the form cannot hold is an Error that names one that can. `header` is false for all but a suite's first
// part.
std::string format_suite(const Tests& tests, SuiteForm form, bool whole_program, bool header = true);

// A test as a file in a folder. A whole program's is its standard input, if that is all there is to the test.
std::string folder_suite_file(std::string_view input, bool whole_program);

// In the form that the path names. Replaces a file; adds to a folder only if it is empty.
void write_suite(const fs::path& suite, const Tests& tests, bool whole_program);

} // namespace pest
