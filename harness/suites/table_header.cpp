#include "suites/table_header.hpp"

#include "base/error.hpp"
#include "suites/typography.hpp"

#include <set>

namespace pest {
namespace {

enum class Role {
    unnamed,
    parameter,
    input,
    expected,
    output, // the expected answer, unless a column is named so
    remark, // never part of the test
    label,  // "Test case" may hold the test, or its name
    unknown
};

using Words = std::set<std::string_view>;
using ColumnList = std::vector<std::size_t>;

// Without what is in brackets, and without the words that change nothing: "Test input (cm)" is "input".
std::vector<std::string_view> telling_words(std::string_view name) {
    static const Words fillers{"test",    "tests",   "case",   "testcase", "tc",     "sample",
                               "program", "correct", "values", "value",    "string", "data",
                               "serial",  "s",       "sl",     "sr"};
    std::vector<std::string_view> words =
        split_words(name.substr(0, name.find_first_of("([")), " \t\r\n_-.:*`'/?");
    std::erase_if(words, [](std::string_view word) { return fillers.contains(word); });
    return words;
}

Role usual_role(std::string_view name) {
    static const Words inputs{"input", "inputs", "in", "stdin", "args", "arguments"};
    static const Words outputs{"output",  "outputs", "out",     "stdout", "result",
                               "results", "answer",  "outcome", "oracle", "want"};
    static const Words numbers{"id", "no", "nr", "#", "№", "status"};
    static const Words remarks{"comment",     "comments",      "note",        "notes",  "remark",
                               "remarks",     "why",           "description", "reason", "rationale",
                               "explanation", "justification", "purpose",     "actual", "observed",
                               "pass",        "passed"};
    static const Words labels{"name", "title",    "number",   "num",   "index",
                              "row",  "scenario", "category", "class", "type"};
    const std::vector<std::string_view> words = telling_words(name);
    if (words.empty())
        return name.empty() ? Role::unnamed : Role::label;
    if (words[0].starts_with("expect"))
        return Role::expected;
    if (remarks.contains(words[0]))
        return Role::remark;
    const std::string_view word = words.size() == 1 ? words[0] : "";
    return inputs.contains(word)    ? Role::input
           : outputs.contains(word) ? Role::output
           : numbers.contains(word) ? Role::remark
           : labels.contains(word)  ? Role::label
                                    : Role::unknown;
}

Role role_of(const std::string& name, const std::vector<Parameter>& parameters) {
    const auto is_named = [&](const Parameter& parameter) { return lower_case(parameter.name) == name; };
    const bool is_parameter =
        !name.empty() && name != "expected" && std::ranges::any_of(parameters, is_named);
    return is_parameter ? Role::parameter : usual_role(name);
}

HeaderEvidence evidence_of(const SheetRow& row, const std::vector<Parameter>& parameters) {
    constexpr std::size_t longest_name = 100;
    HeaderEvidence evidence{.filled = row.filled()};
    for (std::size_t column = 0; column < row.fields.size(); ++column) {
        const std::string name = column_name(row[column].substr(0, longest_name));
        const Role role = role_of(name, parameters);
        evidence.exact_names += role == Role::parameter || name == "input" || name == "expected";
        evidence.known_names +=
            role == Role::parameter || role == Role::input || role == Role::expected || role == Role::output;
    }
    return evidence;
}

// Whether two names differ only in a number at their end, or in one letter and the next.
bool follows(std::string_view name, std::string before) {
    constexpr std::string_view digits = "0123456789";
    const auto differs = std::ranges::mismatch(before, name).in1;
    if (name != before && trim(name, digits) == trim(before, digits))
        return true;
    if (differs == before.end())
        return false;
    ++*differs;
    return name == before;
}

// Such as a, b, c or side1, side2, in any order.
bool is_series(std::vector<std::string> names) {
    std::ranges::sort(names);
    for (std::size_t at = 1; at < names.size(); ++at)
        if (!follows(names[at], names[at - 1]))
            return false;
    return names.size() > 1;
}

class ColumnChooser {
  public:
    ColumnChooser(const SheetRow& header, const std::vector<Parameter>& parameters)
        : parameters_(parameters) {
        for (std::size_t column = 0; column < header.fields.size(); ++column) {
            names_.push_back(column_name(header[column]));
            roles_.push_back(role_of(names_.back(), parameters));
        }
    }

    TestColumns choose() const {
        TestColumns columns{names_, named_inputs(), answer()};
        columns.by_name = !columns.inputs.empty();
        if (!columns.by_name)
            columns.inputs = remaining_inputs();
        return columns;
    }

  private:
    ColumnList with_role(std::initializer_list<Role> roles) const {
        ColumnList columns;
        for (std::size_t column = 0; column < roles_.size(); ++column)
            if (std::ranges::count(roles, roles_[column]) > 0)
                columns.push_back(column);
        return columns;
    }

    ColumnList with_name(std::string_view name) const {
        ColumnList columns;
        for (std::size_t column = 0; column < names_.size(); ++column)
            if (names_[column] == name && !name.empty())
                columns.push_back(column);
        if (columns.size() > 1)
            fail("two columns are named \"{}\"", name);
        return columns;
    }

    std::vector<std::string> names_of(const ColumnList& columns) const {
        std::vector<std::string> names;
        names.reserve(columns.size());
        for (const std::size_t column : columns)
            names.push_back(names_[column]);
        return names;
    }

    std::string listed(const ColumnList& columns) const {
        return printable(abridged('"' + join(names_of(columns), "\", \"") + '"', 120));
    }

    std::optional<std::size_t> answer() const {
        for (const ColumnList& columns :
             {with_name("expected"), with_role({Role::expected}), with_role({Role::output})}) {
            if (columns.size() > 1)
                fail("cannot tell which of the columns {} holds the answer; name it \"expected\"",
                     listed(columns));
            if (columns.size() == 1)
                return columns[0];
        }
        for (const std::size_t column : with_role({Role::unknown}))
            if (names_[column].size() > 5 && did_you_mean(names_[column], {"expected"}).ends_with('?'))
                fail("a column is named {}; did you mean \"expected\"?", listed({column}));
        return std::nullopt;
    }

    ColumnList named_inputs() const {
        ColumnList by_parameter;
        for (const Parameter& parameter : parameters_)
            for (const std::size_t column : with_name(lower_case(parameter.name)))
                if (roles_[column] == Role::parameter)
                    by_parameter.push_back(column);
        const bool complete = !parameters_.empty() && by_parameter.size() == parameters_.size();
        if (ColumnList input = with_name("input");
            !input.empty() && !(complete && roles_[input[0]] == Role::parameter))
            return input;
        if (complete)
            return by_parameter;
        ColumnList inputs = with_role({Role::input});
        if (inputs.size() > 1)
            fail("cannot tell which of the columns {} holds the test; name it \"input\"", listed(inputs));
        return inputs;
    }

    // A series, or a column for each parameter and none in another's place.
    bool belong_together(const ColumnList& columns) const {
        if (columns.size() != parameters_.size() || columns.empty())
            return is_series(names_of(columns));
        for (std::size_t at = 0; at < columns.size(); ++at)
            if (roles_[columns[at]] == Role::parameter &&
                names_[columns[at]] != lower_case(parameters_[at].name))
                return false;
        return true;
    }

    ColumnList remaining_inputs() const {
        ColumnList rest = with_role({Role::parameter, Role::unknown, Role::label});
        if (rest.empty())
            rest = with_role({Role::remark});
        if (rest.empty())
            fail("the header has no column for the test; name it \"input\"");
        if (ColumnList unlabelled = with_role({Role::parameter, Role::unknown}); belong_together(unlabelled))
            return unlabelled;
        if (rest.size() == 1 || belong_together(rest))
            return rest;
        std::vector<std::string> parameters;
        parameters.reserve(parameters_.size());
        for (const Parameter& parameter : parameters_)
            parameters.push_back(parameter.name);
        fail(
            "cannot tell which of the columns {} hold the test; start the table with a header that names one "
            "column \"input\", or several {}",
            listed(rest), parameters.empty() ? "input1, input2 and so on" : join(parameters, ", "));
    }

    const std::vector<Parameter>& parameters_;
    std::vector<std::string> names_;
    std::vector<Role> roles_;
};

void check_is_header(const SheetRow& header, const std::vector<Parameter>& parameters) {
    const HeaderEvidence evidence = evidence_of(header, parameters);
    for (std::size_t column = 0; column < header.fields.size(); ++column) {
        const std::string name = column_name(header[column]);
        const std::string_view word = std::string_view(name).substr(0, name.find_first_of(" ,"));
        if (name.find('\0') != name.npos)
            fail("the header holds NUL bytes, so this is not a text file; save the table as CSV in UTF-8");
        if (evidence.filled == 1 && name.find('|') != name.npos)
            fail("columns are separated by |; save the table with commas, semicolons or tabs");
        if (evidence.filled == 1 && is_header_line(name))
            fail("the whole row is in one cell; give each column a cell of its own, as Text to Columns does");
        if (evidence.known_names == 0 && parse_number<double>(word) &&
            word.find_first_of("0123456789") != word.npos)
            fail("this looks like a test, and not a header; start the file with a row of column names, such "
                 "as "
                 "input,expected");
    }
}

} // namespace

std::string column_name(std::string_view cell) { return lower_case(trim(without_typography(cell))); }

TableHeader find_header(std::span<const SheetRow> opening, const std::vector<Parameter>& parameters) {
    TableHeader best;
    std::size_t widest_above = 0;
    for (const SheetRow& row : opening) {
        const HeaderEvidence evidence = evidence_of(row, parameters);
        // One known name could be a test's own word, unless the rows above are too narrow to be a table.
        const bool credible =
            evidence.known_names > 1 ||
            (evidence.known_names == 1 && evidence.filled > std::max<std::size_t>(1, widest_above)) ||
            (evidence.exact_names == 1 && widest_above <= 1);
        if (credible && std::pair(evidence.exact_names, evidence.known_names) >
                            std::pair(best.evidence.exact_names, best.evidence.known_names))
            best = {row, evidence};
        widest_above = std::max(widest_above, evidence.filled);
    }
    if (best.row.number != 0 || opening.empty())
        return best;
    // Without a known name, a title is a lone cell above rows of several.
    const auto is_wide = [](const SheetRow& row) { return row.filled() > 1; };
    const bool ends_wide =
        std::ranges::all_of(opening.last(std::min<std::size_t>(2, opening.size())), is_wide);
    const SheetRow& first = ends_wide ? *std::ranges::find_if(opening, is_wide) : opening[0];
    return {first, evidence_of(first, parameters)};
}

bool is_header_line(std::string_view line) {
    constexpr std::size_t longest_header = 1000;
    bool has_input = false;
    bool has_answer = false;
    for (const std::string_view cell : split_words(line.substr(0, longest_header), ",\t;")) {
        const std::string name = column_name(trim(cell, " \""));
        const Role role = usual_role(name);
        has_input = has_input || (role == Role::input && name.find("input") != name.npos);
        has_answer = has_answer || role == Role::expected || role == Role::output;
    }
    return has_input && has_answer;
}

TestColumns test_columns(const SheetRow& header, const std::vector<Parameter>& parameters) {
    check_is_header(header, parameters);
    return ColumnChooser(header, parameters).choose();
}

} // namespace pest
