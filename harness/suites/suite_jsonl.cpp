// Suites as JSON Lines.
#include "base/text.hpp"
#include "corpus/program_files.hpp"
#include "suites/suite.hpp"
#include "suites/suite_lines.hpp"

#include <nlohmann/json.hpp>
#include <pest/tests.hpp>

namespace pest {
namespace {

using Json = nlohmann::json;

class JsonTestReader {
  public:
    JsonTestReader(fs::path folder, bool whole_program)
        : folder_(std::move(folder)), whole_program_(whole_program) {}

    SuiteEntry read(std::string_view line) {
        const Json value = parse(line);
        SuiteEntry entry;
        input_ = value.is_object() ? read_object(value, entry) : input_text(value);
        entry.input = input_;
        return entry;
    }

  private:
    // The caller knows the place.
    [[noreturn]] static void refuse(std::string_view cause) { fail("{}", cause); }

    Json parse(std::string_view line) const {
        std::size_t events = 0;
        const auto keep_small = [&](int, Json::parse_event_t, Json&) {
            if (++events > 100'000)
                refuse("a line may hold at most 100,000 JSON values");
            return true;
        };
        try {
            return Json::parse(line, keep_small);
        } catch (const Json::exception& error) {
            const auto* syntax = dynamic_cast<const Json::parse_error*>(&error);
            refuse(!is_utf8(line)
                       ? "not UTF-8; save the file as UTF-8, or give raw bytes as \"base64\""
                       : fmt::format("not valid JSON{}; each line is one test, such as \"3 4 5\" or "
                                     "{{\"input\": \"3 4 5\"}}",
                                     syntax ? fmt::format(" at column {}", syntax->byte) : ""));
        }
    }

    std::string scalar_text(const Json& value, std::string_view what) const {
        if (value.is_structured() || value.is_null())
            refuse(fmt::format("{} must be a string or a number, not {}", what, value.type_name()));
        return value.is_string() ? value.get<std::string>() : value.dump();
    }

    std::string input_text(const Json& value) const {
        if (!value.is_array())
            return scalar_text(value, "a test");
        std::vector<std::string> fields;
        for (const Json& field : value) {
            if (!field.is_number() && !field.is_boolean())
                refuse("a list can hold only the numbers of one test; put each test on a line of its own");
            fields.push_back(field.dump());
        }
        return join(fields, " ");
    }

    std::string read_object(const Json& object, SuiteEntry& entry) const {
        const std::vector<std::string> keys{"input", "base64", "expected", "args", "stdin", "files"};
        std::map<std::string, const Json*> given;
        for (const auto& [written, value] : object.items()) {
            const std::string key = lower_case(trim(written));
            // Other keys, such as "id" or "note", are the user's own.
            if (std::find(keys.begin(), keys.end(), key) != keys.end() && !value.is_null())
                given[key] = &value;
            else if (const std::string hint = did_you_mean(key, keys);
                     hint.ends_with('?') && !value.is_null())
                refuse(fmt::format("unknown key \"{}\"{}", written, hint));
        }
        if (given.contains("expected"))
            entry.expected = scalar_text(*given["expected"], "\"expected\"");
        entry.complete = given.contains("args") || given.contains("stdin") || given.contains("files");
        if (entry.complete && !whole_program_)
            refuse("\"args\", \"stdin\" and \"files\" are for a whole program; a function's test is "
                   "\"input\" or \"base64\"");
        if (given.count("input") + given.count("base64") + (entry.complete ? 1 : 0) != 1)
            refuse(whole_program_
                       ? R"(a test needs either "args", "stdin" and "files", or one of "input" and "base64")"
                       : R"(a test needs one of "input" and "base64")");
        if (entry.complete)
            return pack(program_test(given["args"], given["stdin"], given["files"]));
        if (given.contains("input"))
            return input_text(*given["input"]);
        const std::optional<std::string> bytes = from_base64(scalar_text(*given["base64"], "\"base64\""));
        if (!bytes)
            refuse("\"base64\" is not base64");
        return *bytes;
    }

    ProgramTest program_test(const Json* arguments, const Json* input, const Json* files) const {
        ProgramTest test;
        if (arguments != nullptr && arguments->is_array())
            for (const Json& argument : *arguments)
                test.arguments.push_back(scalar_text(argument, "an argument"));
        else if (arguments != nullptr)
            test = unpack(packed_line(scalar_text(*arguments, "\"args\""), folder_));
        if (input != nullptr)
            test.input = scalar_text(*input, "\"stdin\"");
        if (files != nullptr && !files->is_object())
            refuse(R"("files" must give each file's content by its name, as in {"a.txt": "text"})");
        if (files != nullptr)
            for (const auto& [name, content] : files->items()) {
                if (name.empty() || name.starts_with('/'))
                    refuse(fmt::format("\"{}\" in \"files\" must be a relative path", name));
                std::erase_if(test.files, [&](const ProgramTest::File& file) { return file.name == name; });
                test.files.push_back({name, scalar_text(content, "a file's content")});
            }
        attach_named_files(test, folder_, &plain_);
        return test;
    }

    fs::path folder_;
    mutable PlainArguments plain_;
    bool whole_program_;
    std::string input_;
};

} // namespace

SuiteSource jsonl_source(SuiteLines file, const fs::path& folder, bool whole_program) {
    return [lines = std::make_shared<SuiteLines>(std::move(file)),
            reader = JsonTestReader(folder, whole_program)]() mutable -> std::optional<SuiteEntry> {
        std::optional<std::string_view> line = lines->next();
        while (line && (trim(*line).empty() || is_markdown_fence(*line)))
            line = lines->next();
        if (!line)
            return std::nullopt;
        try {
            SuiteEntry entry = reader.read(*line);
            entry.row = lines->number();
            return entry;
        } catch (const Error& error) {
            lines->refuse(lines->number(), error.what());
        }
    };
}

void add_json_test(Tests& tests, std::string_view line, const fs::path& folder, bool whole_program) {
    JsonTestReader reader(folder, whole_program);
    SuiteEntry entry = reader.read(line);
    if (whole_program && !entry.complete)
        tests.add(packed_line(entry.input, folder), std::move(entry.expected));
    else
        tests.add(entry.input, std::move(entry.expected));
}

} // namespace pest
