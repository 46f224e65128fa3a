#include "suites/test_comp.hpp"

#include "base/installation.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "corpus/module_files.hpp"
#include "corpus/program_files.hpp"
#include "suites/c_literal.hpp"

#include <algorithm>
#include <ctime>
#include <expat.h>
#include <memory>

namespace pest {
namespace {

struct XmlElement {
    int depth = 0;
    std::size_t line = 0;
    std::string name;
    std::map<std::string, std::string> attributes;
    std::string text;
};

// In document order. Expat fetches no DTD and limits the expansion of entities.
std::vector<XmlElement> xml_elements(std::string_view xml, const std::string& place) {
    struct Reading {
        std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser{XML_ParserCreate(nullptr),
                                                                            XML_ParserFree};
        std::vector<XmlElement> elements;
        std::vector<std::size_t> open;
    } reading;
    XML_Parser parser = reading.parser.get();
    XML_SetUserData(parser, &reading);
    XML_SetElementHandler(
        parser,
        [](void* data, const char* name, const char** attributes) {
            Reading& self = *static_cast<Reading*>(data);
            XmlElement element{static_cast<int>(self.open.size()),
                               XML_GetCurrentLineNumber(self.parser.get()), name};
            for (; *attributes != nullptr; attributes += 2)
                element.attributes[attributes[0]] = attributes[1];
            self.open.push_back(self.elements.size());
            self.elements.push_back(std::move(element));
        },
        [](void* data, const char*) { static_cast<Reading*>(data)->open.pop_back(); });
    XML_SetCharacterDataHandler(parser, [](void* data, const char* text, int length) {
        Reading& self = *static_cast<Reading*>(data);
        self.elements[self.open.back()].text.append(text, length);
    });
    if (xml.size() > max_test_bytes)
        fail("{}: {}", place, test_too_long());
    if (XML_Parse(parser, xml.data(), static_cast<int>(xml.size()), 1) != XML_STATUS_OK)
        fail("{}:{}: not valid XML: {}", place, XML_GetCurrentLineNumber(parser),
             XML_ErrorString(XML_GetErrorCode(parser)));
    return std::move(reading.elements);
}

fs::path test_comp_folder(const fs::path& suite) {
    return fs::exists(suite / "metadata.xml") ? suite : suite / "test-suite";
}

bool is_test_case_name(const fs::path& name) {
    return name.extension() == ".xml" && name.filename() != "metadata.xml" && !is_stray_file(name);
}

std::vector<NamedFile> zipped_test_cases(const fs::path& zip) {
    std::vector<NamedFile> files = read_archive(zip);
    std::vector<fs::path> folders;
    for (const NamedFile& file : files)
        if (file.name.filename() == "metadata.xml")
            folders.push_back(file.name.parent_path());
    if (folders.size() != 1)
        fail("{}: a zipped suite is a Test-Comp suite, with one metadata.xml, and this has {}; unpack it and "
             "name "
             "the suite in it",
             zip.string(), folders.size());
    std::erase_if(files, [&](const NamedFile& file) {
        return file.name.parent_path() != folders[0] || !is_test_case_name(file.name);
    });
    return files;
}

std::vector<NamedFile> unread_test_cases(const fs::path& folder) {
    std::vector<NamedFile> files;
    for (const fs::path& path : natural_entries(folder))
        if (is_test_case_name(path))
            files.push_back({path.filename()});
    return files;
}

std::string xml_text(std::string_view bytes) {
    std::string text;
    for (const char character : printable(bytes))
        text += character == '&'   ? "&amp;"
                : character == '<' ? "&lt;"
                : character == '>' ? "&gt;"
                                   : std::string(1, character);
    return text;
}

std::string test_comp_document(std::string_view root, std::string_view body) {
    return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"no\"?>\n"
                       "<!DOCTYPE {0} PUBLIC \"+//IDN sosy-lab.org//DTD test-format {0} 1.1//EN\" "
                       "\"https://sosy-lab.org/test-format/{0}-1.1.dtd\">\n<{0}>\n{1}</{0}>\n",
                       root, body);
}

std::string test_comp_metadata(const SourceFile& program, std::string_view function) {
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    char time[32];
    std::strftime(time, sizeof time, "%FT%TZ", gmtime_r(&now, &parts));
    std::string body;
    // The format fixes this order.
    for (const auto& [name, value] : std::initializer_list<std::pair<const char*, std::string>>{
             {"sourcecodelang", program.path.extension() == ".c" ? "C" : "C++"},
             {"producer", fmt::format("PEST {}", pest_version())},
             {"specification", fmt::format("COVER( init({}()), FQL(COVER EDGES(@DECISIONEDGE)) )", function)},
             {"programfile", program.path.filename()},
             {"programhash", run_program({.words = {"sha256sum"}}, program.text).output.substr(0, 64)},
             {"entryfunction", std::string(function)},
             {"architecture", "64bit"},
             {"creationtime", time}})
        body += fmt::format("  <{0}>{1}</{0}>\n", name, xml_text(value));
    return test_comp_document("test-metadata", body);
}

} // namespace

bool is_test_comp_suite(const fs::path& suite) {
    return fs::is_directory(suite) ? fs::exists(test_comp_folder(suite) / "metadata.xml")
                                   : lower_case(suite.extension().string()) == ".zip";
}

std::string test_comp_test(std::string_view xml, const std::string& place,
                           const std::vector<std::string>& parameters) {
    std::vector<std::string> values;
    std::vector<std::string> variables;
    for (XmlElement& element : xml_elements(xml, place)) {
        if (element.depth > 1 || element.name != (element.depth == 0 ? "testcase" : "input"))
            fail("{}:{}: <{}> does not belong here; a test is a <testcase> of <input> values", place,
                 element.line, element.name);
        if (element.depth == 0)
            continue;
        const std::optional<std::string> value = c_literal_value(element.text, element.attributes["type"]);
        if (!value)
            fail("{}:{}: \"{}\" is not a number or a character as C writes one", place, element.line,
                 printable(trim(element.text).substr(0, 80)));
        values.push_back(*value);
        variables.push_back(element.attributes["variable"]);
    }
    if (parameters.empty() || values.size() < parameters.size())
        return join(values, " ");
    // As in the competition, values that the program never asks for are unused.
    variables.resize(parameters.size());
    const bool by_name = std::is_permutation(variables.begin(), variables.end(), parameters.begin());
    std::vector<std::string> fields;
    fields.reserve(parameters.size());
    for (const std::string& name : parameters)
        fields.push_back(values[by_name && !name.empty()
                                    ? std::find(variables.begin(), variables.end(), name) - variables.begin()
                                    : fields.size()]);
    return join(fields, " ");
}

SuiteSource test_comp_source(const fs::path& suite, const std::vector<std::string>& parameters) {
    const bool zipped = !fs::is_directory(suite);
    const fs::path home = zipped ? suite : test_comp_folder(suite);
    return [files = zipped ? zipped_test_cases(suite) : unread_test_cases(home), zipped, home, parameters,
            next = std::size_t{0}, test = std::string()]() mutable -> std::optional<SuiteEntry> {
        if (next == files.size())
            return std::nullopt;
        const NamedFile& file = files[next++];
        test = test_comp_test(zipped ? file.bytes : read_test_file(home / file.name), home / file.name,
                              parameters);
        return SuiteEntry{.input = test};
    };
}

std::vector<NamedFile> test_comp_files(const Tests& tests, const SourceFile& program,
                                       std::string_view function) {
    std::vector<NamedFile> files{{"metadata.xml", test_comp_metadata(program, function)}};
    const std::size_t digits = std::to_string(tests.size()).size();
    for (std::size_t test = 0; test < tests.size(); ++test) {
        std::string body;
        for (const std::string_view field : split_words(tests[test], " \t\n\r\f\v,")) {
            const std::optional<std::string> literal = c_literal_of(field);
            if (!literal)
                fail("test {} holds \"{}\", and a Test-Comp suite holds only numbers; write a .jsonl file",
                     test + 1, printable(field.substr(0, 80)));
            body += fmt::format("  <input>{}</input>\n", *literal);
        }
        files.push_back(
            {fmt::format("testcase-{:0{}}.xml", test + 1, digits), test_comp_document("testcase", body)});
    }
    return files;
}

} // namespace pest
