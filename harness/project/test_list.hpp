// A project's tests as its runner knows them, and when one has passed.
#pragma once

#include "project/workspace.hpp"

#include <functional>

namespace pest {

struct TestCommand {
    fs::path folder;
    std::vector<std::string> variables; // NAME=VALUE, or NAME to unset it
    std::vector<std::string> words;
};

struct ProjectTest {
    std::string name;
    TestCommand command;
    std::vector<std::size_t> before; // the tests that prepare for it, in order
    bool will_fail = false;
    std::vector<std::string> pass_patterns; // CMake's regular expressions, for its output
    std::vector<std::string> fail_patterns;
    std::vector<std::string> skip_patterns;
    std::optional<int> skip_status;
    std::optional<double> seconds; // its time limit
};

struct TestList {
    std::vector<ProjectTest> tests;
    std::vector<std::string> unbuilt; // the names of tests whose programs the build did not make
};

// After the build. Throws an Error if there is no test.
TestList list_tests(const Workspace& workspace);

// From what `ctest --show-only=json-v1` prints.
TestList read_ctest_list(std::string_view json);

enum class TestResult { passed, skipped, failed };

// Of a test that exited, by CTest's rules.
TestResult result_of(const ProjectTest& test, int exit_status, const std::function<std::string()>& output);

} // namespace pest
