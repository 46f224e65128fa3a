// Suites as .csv and .tsv.
#include "base/text.hpp"
#include "suites/csv_records.hpp"

#include <algorithm>
#include <memory>
#include <pest/tests.hpp>

namespace pest {
namespace {

bool has_decimal_comma(std::string_view field) {
    const std::vector<std::string_view> parts = split(field, ',');
    return parts.size() == 2 && parse_number<double>(parts[0]) && parse_number<double>(parts[1]) &&
           trim(parts[1]) == parts[1];
}

// What people put under a column's name: a rule, a word in brackets, a unit or a type.
bool is_column_note(std::string_view field) {
    static const std::vector<std::string_view> words =
        split_words("% mm cm m km in ft g kg lb ms s sec min h deg rad unit units int integer long float "
                    "double number bool string");
    const std::string note = lower_case(trim(field));
    return trim(note, "-=:").empty() || (note.starts_with('(') && note.ends_with(')')) ||
           (note.starts_with('[') && note.ends_with(']')) ||
           std::find(words.begin(), words.end(), note) != words.end();
}

class TableSuite {
  public:
    TableSuite(const fs::path& suite, char usual_separator, const std::vector<std::string>& parameters)
        : lines_(suite, 2 * max_test_bytes + 2), header_(find_header(lines_, usual_separator, parameters)) {
        while (lines_.number() < header_.last_line)
            if (is_markdown_fence(lines_.next().value_or("")))
                fenced_ = !fenced_;
        choose_columns(parameters);
    }

    std::optional<SuiteEntry> next() {
        do {
            if (!read_record(lines_, header_.dialect, record_))
                return std::nullopt;
        } while (is_empty_row() || repeats_header() || closes_fence());
        if (fence_end_ != 0)
            lines_.refuse(
                record_.line,
                fmt::format("this is below the ``` of line {}, which ends the table; remove one or the other",
                            fence_end_));
        check_shape();
        check_for_units();
        input_.clear();
        for (const std::size_t column : inputs_)
            input_.append(column == inputs_[0] ? "" : " ").append(record_[column]);
        const std::string_view expected = expected_ ? trim(record_[*expected_]) : "";
        return SuiteEntry{input_, expected.empty() ? std::nullopt : std::optional<std::string>(expected),
                          record_.line};
    }

  private:
    std::optional<std::size_t> column_named(std::string_view name) const {
        const auto& names = header_.names;
        if (std::count(names.begin(), names.end(), name) > 1)
            lines_.refuse(header_.last_line, fmt::format("two columns are named \"{}\"", name));
        const auto found = std::find(names.begin(), names.end(), name);
        return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
    }

    void choose_columns(const std::vector<std::string>& parameters) {
        const auto& names = header_.names;
        std::vector<std::size_t> by_parameter;
        for (const std::string& parameter : parameters)
            if (std::count(names.begin(), names.end(), lower_case(parameter)) == 1)
                by_parameter.push_back(*column_named(lower_case(parameter)));
        const auto is_parameter = [&](std::size_t column) {
            return std::find(by_parameter.begin(), by_parameter.end(), column) != by_parameter.end();
        };
        expected_ = column_named("expected");
        for (std::size_t column = 0; column < names.size() && !expected_; ++column)
            if (names[column].starts_with("expected") && !is_parameter(column)) // "Expected result"
                expected_ = column;
        for (std::size_t column = 0; column < names.size(); ++column) {
            if (!expected_ && !is_parameter(column) &&
                did_you_mean(names[column], {"expected"}).ends_with('?') && names[column].size() > 5)
                lines_.refuse(
                    header_.last_line,
                    fmt::format("a column is named \"{}\"; did you mean \"expected\"?", names[column]));
            if (column != expected_ && !names[column].empty())
                inputs_.push_back(column);
        }
        const std::optional<std::size_t> input = column_named("input");
        joined_ = !input ||
                  (is_parameter(*input) && parameters.size() > 1 && by_parameter.size() == parameters.size());
        if (!joined_)
            inputs_ = {*input};
        else if (!parameters.empty() && by_parameter.size() == parameters.size())
            inputs_ = by_parameter;
        if (inputs_.empty() && !names.empty())
            lines_.refuse(header_.last_line, "the header has no column for the input");
        header_.dialect.padded = header_.dialect.padded || inputs_.size() > 1;
    }

    // "" in the one column of input is the empty test.
    bool is_empty_row() const {
        if (record_.filled() > 0)
            return false;
        if (inputs_.size() != 1 || inputs_[0] >= record_.fields.size() || !record_.fields[inputs_[0]])
            return true;
        return !record_.quoted;
    }

    // As in files that were joined end to end.
    bool repeats_header() const {
        for (std::size_t column = 0; column < header_.names.size(); ++column)
            if (lower_case(trim(without_bom(record_[column]))) != header_.names[column])
                return false;
        return header_.names.size() > 1;
    }

    // Without one above the header, a fence is a test like any other.
    bool closes_fence() {
        if (!fenced_ || !record_.is_fence())
            return false;
        fence_end_ = record_.line;
        return true;
    }

    // A row of units would be a test with no numbers in it, and could kill.
    void check_for_units() {
        if (inputs_.size() < 2 || ++rows_ > 2)
            return;
        const auto has_note = [&](std::size_t column) { return is_column_note(record_[column]); };
        const auto has_number = [&](std::size_t column) {
            return parse_number<double>(record_[column]).has_value();
        };
        if (rows_ == 1 && std::all_of(inputs_.begin(), inputs_.end(), has_note) &&
            std::any_of(inputs_.begin(), inputs_.end(),
                        [&](std::size_t column) { return !trim(record_[column]).empty(); }) &&
            (!expected_ || has_note(*expected_)))
            notes_line_ = record_.line;
        else if (notes_line_ != 0 && std::any_of(inputs_.begin(), inputs_.end(), has_number))
            lines_.refuse(notes_line_, "this looks like units or a rule under the header, and not a test; "
                                       "remove it, or move it down if it is a test");
    }

    void check_shape() const {
        const auto& names = header_.names;
        if (names.empty())
            lines_.refuse(
                record_.line,
                "found no header; start the file with a row of column names, such as input,expected");
        const bool too_many = record_.width() > names.size();
        if (too_many || record_.fields.size() <= *std::max_element(inputs_.begin(), inputs_.end()))
            lines_.refuse(
                record_.line,
                fmt::format("expected {} ({}) but found {}{}", counted(names.size(), "value"),
                            join(names, ", "), too_many ? record_.width() : record_.fields.size(),
                            too_many ? "; put quotes around a value that holds the separator" : ""));
        for (std::size_t column = 0; joined_ && column < names.size(); ++column) {
            if (names[column].empty() && !trim(record_[column]).empty())
                lines_.refuse(
                    record_.line,
                    fmt::format("column {} has a value but no name in the header; name it or remove it",
                                column + 1));
            if (inputs_.size() > 1 && column != expected_ && has_decimal_comma(record_[column]))
                lines_.refuse(
                    record_.line,
                    fmt::format("\"{}\" could be one number or two; write numbers with a decimal point "
                                "and no thousands separator",
                                record_[column]));
        }
    }

    SuiteLines lines_;
    CsvHeader header_;
    std::vector<std::size_t> inputs_;
    std::optional<std::size_t> expected_;
    bool joined_ = false;
    bool fenced_ = false;
    std::size_t fence_end_ = 0;
    std::size_t rows_ = 0;
    std::size_t notes_line_ = 0;
    CsvRecord record_;
    std::string input_;
};

} // namespace

SuiteSource table_source(const fs::path& suite, char usual_separator,
                         const std::vector<std::string>& parameters) {
    return
        [table = std::make_shared<TableSuite>(suite, usual_separator, parameters)] { return table->next(); };
}

} // namespace pest
