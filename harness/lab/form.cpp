#include "lab/form.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/toml.hpp"
#include "execute/answers.hpp"
#include "execute/get_input.hpp"
#include "suites/suite.hpp"

#include <algorithm>

namespace pest {
namespace {

constexpr int form_format = 1;
constexpr std::size_t most_malformed_rows = 200;

// In the order of the enumerators.
const std::vector<std::string> form_names{"fields", "c_string", "bytes", "string", "program", "custom"};
const std::vector<std::string> kind_names{"none",     "boolean",    "signed", "unsigned",
                                          "floating", "characters", "string", "other"};

template <class Enum> Enum enumerator_named(const Toml& item, const std::vector<std::string>& names) {
    const auto found = std::ranges::find(names, item.text());
    if (found == names.end())
        fail("{}: {} cannot be \"{}\"; get the handout again", item.place, item.key, item.text());
    return static_cast<Enum>(found - names.begin());
}

std::string type_toml(const ValueType& type) {
    std::vector<std::string> values;
    values.reserve(type.enumerators.size());
    for (const Enumerator& enumerator : type.enumerators)
        values.push_back(fmt::format("{} = {}", toml_string(enumerator.name), enumerator.value));
    return fmt::format("kind = \"{}\"\nbits = {}\ntype = {}\nvalues = {{{}}}\n",
                       kind_names[static_cast<std::size_t>(type.kind)], type.bits, toml_string(type.spelling),
                       join(values, ", "));
}

ValueType read_value_type(const Toml& table) {
    ValueType type{enumerator_named<ValueType::Kind>(table.at("kind"), kind_names),
                   static_cast<int>(table.at("bits").integer(0, 128)), table.at("type").text()};
    for (const Toml& value : table.at("values").table())
        type.enumerators.push_back({value.key, value.integer(INT64_MIN)});
    return type;
}

// Notepad adds .txt to a name, and editors call JSON Lines .json.
std::string suite_ending(const NamedFile& file) {
    std::string ending = lower_case(file.name.extension().string());
    if (ending == ".csv" || ending == ".tsv")
        return ending;
    return ending.ends_with("json") || ending == ".jsonl" || trim(without_bom(file.bytes)).starts_with('{')
               ? ".jsonl"
               : ".csv";
}

// Of a message that starts "PATH:ROW: ".
RowProblem placed_problem(std::string_view message, const fs::path& path) {
    if (!message.starts_with(path.native() + ':'))
        throw std::runtime_error(std::string(message));
    message.remove_prefix(path.native().size() + 1);
    const std::size_t colon = message.find(": ");
    const std::optional<std::size_t> row = parse_number<std::size_t>(message.substr(0, colon));
    if (!row)
        throw std::runtime_error(path.string() + ':' + std::string(message));
    return {*row, abridged(printable(message.substr(colon + 2)), 300)};
}

// A malformed row takes a place under the cap, and costs the other rows nothing.
void read_rows(SuiteReader& reader, const fs::path& path, std::size_t cap, Sheet& sheet) {
    for (Tests ignored; sheet.malformed.size() < most_malformed_rows; ++sheet.rows) {
        ignored.clear();
        std::size_t row = 0;
        try {
            Tests& tests = sheet.rows < cap ? sheet.tests : ignored;
            if (!reader.read(tests, 1))
                return;
            row = tests.row(tests.size() - 1);
        } catch (const Error& error) {
            row = sheet.malformed.emplace_back(placed_problem(error.what(), path)).row;
        }
        if (sheet.rows >= cap && sheet.past_cap++ == 0)
            sheet.first_past_cap = row;
    }
    sheet.malformed.back().cause += "; with so many malformed rows, the rest was not read";
}

std::string answer_problem(const std::string* expected, const TestForm& form) {
    using Kind = ValueType::Kind;
    const ValueType& type = form.signature.result;
    if (form.answers_by_printing() || type.kind == Kind::string || type.kind == Kind::characters)
        return {}; // any text may be right, the empty one too
    if (expected == nullptr)
        return "it has no expected answer";
    if (named_value(*expected, type) || parse_number<long double>(*expected))
        return {};
    std::vector<std::string> names;
    names.reserve(type.enumerators.size());
    for (const Enumerator& enumerator : type.enumerators)
        names.push_back(enumerator.name);
    if (type.kind == Kind::boolean)
        names = {"true", "false"};
    return fmt::format("\"{}\" is not a possible answer{}", printable(abridged(*expected, 40)),
                       names.empty() ? "; write a number" : did_you_mean(abridged(*expected, 40), names));
}

} // namespace

std::vector<std::string> TestForm::columns() const {
    std::vector<std::string> names;
    if (signature.form == Signature::Form::fields)
        for (const Parameter& parameter : signature.parameters)
            names.push_back(parameter.name);
    return names;
}

std::string form_toml(const TestForm& form) {
    std::string text =
        fmt::format("# What `pest lab check` needs to check the form of your tests.\nformat = {}\ncap = "
                    "{}\ninput = \"{}\"\n\n[answer]\n{}",
                    form_format, form.cap, form_names[static_cast<std::size_t>(form.signature.form)],
                    type_toml(form.signature.result));
    for (const Parameter& parameter : form.signature.parameters)
        text += fmt::format("\n[[parameter]]\nname = {}\n{}", toml_string(parameter.name),
                            type_toml(parameter.type));
    return text;
}

TestForm read_form(const fs::path& file) {
    const Toml settings = read_toml(file);
    if (const Toml& format = settings.at("format"); format.integer(1) != form_format)
        fail("{}: the handout has format {}, and this PEST reads format {}; use a newer PEST", format.place,
             format.scalar, form_format);
    TestForm form{static_cast<std::size_t>(settings.at("cap").integer(1))};
    form.signature.form = enumerator_named<Signature::Form>(settings.at("input"), form_names);
    form.signature.result = read_value_type(settings.at("answer"));
    if (const Toml* parameters = settings.find("parameter"))
        for (const Toml& table : parameters->array())
            form.signature.parameters.push_back({table.at("name").text(), read_value_type(table)});
    if (form.signature.form == Signature::Form::bytes && form.signature.parameters.size() != 2)
        fail("{}: a parameter is missing; get the handout again", file.string());
    return form;
}

bool Sheet::has_answers() const {
    for (std::size_t test = 0; test < tests.size(); ++test)
        if (tests.expected(test) != nullptr && !tests.expected(test)->empty())
            return true;
    return false;
}

Sheet read_sheet(const NamedFile& file, const TestForm& form) {
    Sheet sheet{.file = printable(file.name.filename().string())};
    if (!file.problem.empty()) {
        sheet.problem = fmt::format("{} {}; hand in a plain file of at most {} MiB", sheet.file, file.problem,
                                    most_submission_bytes >> 20U);
        return sheet;
    }
    std::optional<TemporaryFolder> folder(std::in_place);
    const fs::path path = folder->path() / ("tests" + suite_ending(file));
    write_file(path, file.bytes);
    try {
        SuiteReader reader(path, form.whole_program(), form.columns());
        folder.reset(); // the reader has the file open, and with the folder gone no test can take in another
        read_rows(reader, path, form.cap, sheet);
    } catch (const Error& error) {
        sheet.malformed.push_back(placed_problem(error.what(), path));
    }
    if (sheet.tests.empty() && sheet.malformed.empty())
        sheet.problem = sheet.file + " holds no tests";
    else if (sheet.tests.empty())
        sheet = {sheet.file,
                 fmt::format("{}:{}: {}", sheet.file, sheet.malformed[0].row, sheet.malformed[0].cause)};
    return sheet;
}

std::vector<RowProblem> form_problems(const Sheet& sheet, const TestForm& form) {
    std::vector<RowProblem> problems = sheet.malformed;
    for (std::size_t test = 0; test < sheet.tests.size(); ++test) {
        std::string staged;
        std::string cause = stage_input(sheet.tests[test], form.signature, staged);
        if (cause.empty())
            cause = answer_problem(sheet.tests.expected(test), form);
        if (!cause.empty())
            problems.push_back({sheet.tests.row(test), abridged(printable(cause), 300)});
    }
    std::ranges::sort(problems, {}, &RowProblem::row);
    return problems;
}

std::string problem_lines(const Sheet& sheet, const std::vector<RowProblem>& rows, std::size_t cap) {
    std::string text = sheet.problem.empty() ? "" : sheet.problem + '\n';
    if (!rows.empty() && !sheet.has_answers())
        text += "no row has an expected answer; a CSV file must start with the header of the template, which "
                "ends in \"expected\"\n";
    for (const RowProblem& problem : rows)
        text += fmt::format("row {}: {}\n", problem.row, problem.cause);
    if (sheet.past_cap > 0)
        text += fmt::format("from row {}: no credit for {} past the cap of {}\n", sheet.first_past_cap,
                            counted(sheet.past_cap, "test"), cap);
    return text;
}

} // namespace pest
