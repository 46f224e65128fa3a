#include "project/test_list.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <pest/program_test.hpp>
#include <regex.h>
#include <set>

namespace pest {
namespace {

using Texts = std::vector<std::string>;

// In CMake's dialect a brace is plain, and so is any character after a backslash.
bool matches_cmake_pattern(const std::string& pattern, const std::string& text) {
    std::string posix;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        const bool escaped = pattern[at] == '\\' && at + 1 < pattern.size();
        const char character = pattern[escaped ? ++at : at];
        if (character == '{' ||
            (escaped && std::string_view("^$.[]()|*+?\\").find(character) != std::string::npos))
            posix += '\\';
        posix += character;
    }
    regex_t compiled;
    if (regcomp(&compiled, posix.c_str(), REG_EXTENDED | REG_NOSUB) != 0)
        fail("a test's regular expression cannot be read: {}", pattern);
    const bool found = regexec(&compiled, text.c_str(), 0, nullptr, 0) == 0;
    regfree(&compiled);
    return found;
}

// An entry of ENVIRONMENT_MODIFICATION: NAME=OPERATION:VALUE.
void modify_variable(Texts& variables, const Texts& unmodified, const std::string& entry) {
    const std::string name = entry.substr(0, entry.find('='));
    const std::size_t colon = entry.find(':', name.size());
    const std::string operation = entry.substr(name.size() + 1, colon - name.size() - 1);
    const std::string value = entry.substr(colon + 1);
    std::optional<std::string> old;
    if (const char* inherited = std::getenv(name.c_str()))
        old = inherited;
    for (const std::string& variable : operation == "reset" ? unmodified : variables)
        if (variable == name || variable.starts_with(name + '='))
            old = variable == name ? std::nullopt : std::optional(variable.substr(name.size() + 1));
    const std::string before = old.value_or("");
    const std::string gap = before.empty() || operation.starts_with("string") ? ""
                            : operation.starts_with("path")                   ? ":"
                                                                              : ";";
    if (operation == "unset" || (operation == "reset" && !old))
        variables.push_back(name);
    else if (operation.ends_with("append"))
        variables.push_back(fmt::format("{}={}{}{}", name, before, gap, value));
    else if (operation.ends_with("prepend"))
        variables.push_back(fmt::format("{}={}{}{}", name, value, gap, before));
    else
        variables.push_back(name + '=' + (operation == "reset" ? before : value));
}

struct ListedTest {
    ProjectTest test;
    std::map<std::string, nlohmann::json> properties;

    Texts list(const std::string& name) const {
        const auto found = properties.find(name);
        return found == properties.end() ? Texts() : found->second.get<Texts>();
    }
    template <class T> std::optional<T> value(const std::string& name) const {
        const auto found = properties.find(name);
        return found == properties.end() ? std::nullopt : std::optional(found->second.get<T>());
    }
};

ListedTest read_listed_test(const nlohmann::json& entry) {
    ListedTest listed{{entry.at("name").get<std::string>(), {.words = entry.value("command", Texts())}}};
    for (const nlohmann::json& property : entry.value("properties", nlohmann::json::array()))
        listed.properties[property.at("name").get<std::string>()] = property.at("value");
    ProjectTest& test = listed.test;
    test.command.folder = listed.value<std::string>("WORKING_DIRECTORY").value_or("/");
    const Texts variables = test.command.variables = listed.list("ENVIRONMENT");
    for (const std::string& modification : listed.list("ENVIRONMENT_MODIFICATION"))
        modify_variable(test.command.variables, variables, modification);
    test.will_fail = listed.value<bool>("WILL_FAIL").value_or(false);
    test.pass_patterns = listed.list("PASS_REGULAR_EXPRESSION");
    test.fail_patterns = listed.list("FAIL_REGULAR_EXPRESSION");
    test.skip_patterns = listed.list("SKIP_REGULAR_EXPRESSION");
    test.skip_status = listed.value<int>("SKIP_RETURN_CODE");
    test.seconds = listed.value<double>("TIMEOUT");
    return listed;
}

// CTest has already turned fixtures into DEPENDS.
void add_prerequisites(const std::vector<ListedTest>& all, std::size_t test, std::set<std::size_t>& seen,
                       std::vector<std::size_t>& order) {
    for (const std::string& name : all[test].list("DEPENDS"))
        for (std::size_t other = 0; other < all.size(); ++other)
            if (all[other].test.name == name && seen.insert(other).second) {
                add_prerequisites(all, other, seen, order);
                order.push_back(other);
            }
}

// A command that needs no shell, but for a `cd` before it, is run directly, so that its cases can be found.
TestCommand command_of(std::string_view text, const fs::path& folder) {
    TestCommand command{folder};
    const auto plain_words = [](std::string_view part) {
        return part.find_first_of("|&;<>()$`*?[~#\n") == part.npos ? unpack(part).arguments : Texts();
    };
    std::string_view rest = text;
    if (const std::size_t both = text.find("&&"); both != text.npos)
        if (const Texts move = plain_words(text.substr(0, both)); move.size() == 2 && move[0] == "cd") {
            command.folder /= move[1];
            rest.remove_prefix(both + 2);
        }
    command.words = plain_words(rest);
    const bool direct = !command.words.empty() && command.words[0].find('=') == std::string::npos &&
                        (command.words[0].find('/') != std::string::npos || find_program(command.words[0]));
    return direct ? command : TestCommand{folder, {}, {"sh", "-c", std::string(text)}};
}

TestList ask_ctest(const Workspace& workspace, TestCommand ctest) {
    if (const auto& pattern = workspace.project().test_pattern)
        ctest.words.insert(ctest.words.end(), {"-R", *pattern});
    ctest.words.insert(ctest.words.begin(), {"env", "--chdir=" + ctest.folder.string()});
    ctest.words.emplace_back("--show-only=json-v1");
    const Finished done = workspace.run_as_build(ctest.words);
    const std::size_t start = ('\n' + done.output).find("\n{");
    if (done.status != 0 || start == std::string::npos)
        fail("CTest cannot list the tests:\n{}", last_lines(done.output + done.errors));
    return read_ctest_list(std::string_view(done.output).substr(start));
}

// For `meson test` and `meson test -C DIR`. Empty unless an exit status says whether each test has passed.
std::optional<TestList> ask_meson(const Workspace& workspace, const TestCommand& meson) {
    const Texts& words = meson.words;
    if (words.size() < 2 || words[1] != "test" ||
        (words.size() != 2 && (words.size() != 4 || words[2] != "-C")))
        return std::nullopt;
    const fs::path build = meson.folder / (words.size() == 4 ? words[3] : ".");
    const auto listed = nlohmann::json::parse(
        workspace.run_as_build({words[0], "introspect", "--tests", build}).output, nullptr, false);
    // Its list does not say which tests are meant to fail.
    const Texts search{"grep", "-rq", "--include=meson.build", "should_fail", workspace.project().code.root};
    if (!listed.is_array() || run_program({.words = search}).status == 0)
        return std::nullopt;
    TestList list;
    for (const nlohmann::json& entry : listed) {
        if (const std::string protocol = entry.value("protocol", "exitcode");
            protocol != "exitcode" && protocol != "gtest")
            return std::nullopt;
        constexpr int skipped = 77;
        ProjectTest test{.name = entry.at("name"),
                         .command = {build, {}, entry.at("cmd").get<Texts>()},
                         .skip_status = skipped};
        if (entry.at("workdir").is_string())
            test.command.folder = entry.at("workdir").get<std::string>();
        for (const auto& [name, value] : entry.at("env").get<std::map<std::string, std::string>>())
            test.command.variables.push_back(fmt::format("{}={}", name, value));
        list.tests.push_back(std::move(test));
    }
    return list;
}

TestList tests_of_command(const Workspace& workspace, const std::string& text) {
    const TestCommand command = command_of(text, workspace.project().folder);
    const fs::path program = fs::path(command.words.front()).filename();
    if (program == "ctest")
        return ask_ctest(workspace, command);
    return (program == "meson" ? ask_meson(workspace, command) : std::nullopt)
        .value_or(TestList{{{text, command}}});
}

void append_tests(TestList& all, TestList more) {
    const std::size_t first = all.tests.size();
    for (ProjectTest& test : more.tests) {
        for (std::size_t& other : test.before)
            other += first;
        all.tests.push_back(std::move(test));
    }
    std::ranges::move(more.unbuilt, std::back_inserter(all.unbuilt));
}

} // namespace

TestList read_ctest_list(std::string_view json) {
    TestList list;
    std::vector<ListedTest> all;
    try {
        for (const nlohmann::json& entry :
             nlohmann::json::parse(json).value("tests", nlohmann::json::array())) {
            ListedTest listed = read_listed_test(entry);
            const Texts& words = listed.test.command.words;
            // Such a test builds another project with the real compiler, so it can run no mutant.
            if (listed.value<bool>("DISABLED").value_or(false) ||
                std::ranges::count(words, "--build-and-test") > 0)
                continue;
            if (words.empty())
                list.unbuilt.push_back(listed.test.name);
            else
                all.push_back(std::move(listed));
        }
        for (std::size_t test = 0; test < all.size(); ++test) {
            std::set<std::size_t> seen{test};
            add_prerequisites(all, test, seen, all[test].test.before);
            list.tests.push_back(all[test].test);
        }
    } catch (const nlohmann::json::exception& error) {
        fail("CTest's list of tests cannot be read: {}", printable(error.what()));
    }
    return list;
}

TestList list_tests(const Workspace& workspace) {
    const Project& project = workspace.project();
    TestList list;
    if (project.test_commands.empty()) {
        TestCommand ctest{
            project.cmake_build, {}, {cmake_setting(project.cmake_build, "CMAKE_CTEST_COMMAND")}};
        const std::string configurations = cmake_setting(project.cmake_build, "CMAKE_CONFIGURATION_TYPES");
        if (!configurations.empty())
            ctest.words.insert(ctest.words.end(), {"-C", configurations.substr(0, configurations.find(';'))});
        list = ask_ctest(workspace, ctest);
    }
    for (const std::string& text : project.test_commands)
        append_tests(list, tests_of_command(workspace, text));
    if (list.tests.empty() && !list.unbuilt.empty())
        fail("the build makes no test program, such as that of {}; say how to with --build-command",
             list.unbuilt.front());
    if (list.tests.empty())
        fail("the build declares no test{}; say how to run them with --test-command",
             project.test_pattern ? " that matches --tests " + shell_word(*project.test_pattern) : "");
    return list;
}

TestResult result_of(const ProjectTest& test, int exit_status, const std::function<std::string()>& output) {
    const auto any_matches = [&](const Texts& patterns) {
        return std::ranges::any_of(patterns,
                                   [&](const auto& each) { return matches_cmake_pattern(each, output()); });
    };
    if (exit_status == test.skip_status || any_matches(test.skip_patterns))
        return TestResult::skipped;
    const bool succeeded =
        (test.pass_patterns.empty() ? exit_status == 0 : any_matches(test.pass_patterns)) &&
        !any_matches(test.fail_patterns);
    return succeeded != test.will_fail ? TestResult::passed : TestResult::failed;
}

} // namespace pest
