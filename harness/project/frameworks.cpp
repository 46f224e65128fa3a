#include "project/frameworks.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cstring>
#include <set>

namespace pest {
namespace {

// "Suite.", then "  Case" for each of its cases; either may have a comment after it.
std::vector<std::string> google_test_cases(std::string_view output) {
    std::vector<std::string> cases;
    std::string_view suite;
    for (const std::string_view line : split_lines(output)) {
        const std::string_view name = trim(line.substr(0, line.find("  #")));
        if (!line.starts_with("  "))
            suite = name.ends_with('.') && name.find(' ') == name.npos ? name : "";
        else if (!suite.empty() && !suite.starts_with("DISABLED_") && !name.starts_with("DISABLED_"))
            cases.push_back(std::string(suite).append(name));
    }
    return cases;
}

// They stand between two rules.
std::vector<std::string> doctest_cases(std::string_view output) {
    std::vector<std::string> cases;
    int rules = 0;
    for (const std::string_view line :
         split_lines(output.substr(std::min(output.size(), output.find("listing all test case")))))
        if (line.starts_with("========"))
            ++rules;
        else if (rules == 1)
            cases.emplace_back(line);
    return cases;
}

// One that starts with # is in quotes.
std::vector<std::string> catch2_cases(std::string_view output) {
    std::vector<std::string> cases;
    for (const std::string_view line : split_lines(output))
        cases.emplace_back(line.starts_with("\"#") ? line.substr(1, line.size() - 2) : line);
    return cases;
}

std::string joined_names(const std::vector<std::string_view>& names, char separator,
                         std::string_view special) {
    std::string text;
    for (const std::string_view name : names) {
        if (!text.empty())
            text += separator;
        for (const char character : name)
            (special.find(character) != special.npos ? text += '\\' : text) += character;
    }
    return text;
}

} // namespace

Framework framework_of(std::string_view program_bytes) {
    const auto has = [&](std::string_view mark) {
        return memmem(program_bytes.data(), program_bytes.size(), mark.data(), mark.size()) != nullptr;
    };
    if (has("_ZN7testing8internal23MakeAndRegisterTestInfo") || has("GTEST_SHARD_INDEX"))
        return Framework::google_test;
    if (has("_ZN7doctest6detail7regTest") || has("dt-list-test-cases"))
        return Framework::doctest;
    if (has("--list-test-names-only"))
        return Framework::catch2_v2;
    if (has("_ZN5Catch7AutoRegC") || has("--skip-benchmarks"))
        return Framework::catch2_v3;
    return has("UnityAssertEqualNumber") || has("UnityConcludeTest") ? Framework::unity : Framework::none;
}

bool chooses_cases(Framework framework, const std::vector<std::string>& arguments) {
    return std::ranges::any_of(arguments, [&](std::string_view word) {
        if (framework == Framework::google_test)
            return word.starts_with("--gtest_filter");
        if (framework != Framework::doctest)
            return framework != Framework::unity && !word.starts_with('-');
        word = trim(word.substr(0, word.find('=')), "-");
        word.remove_prefix(word.starts_with("dt-") ? 3 : 0);
        return std::ranges::count(split_words("tc test-case first f last l"), word) > 0;
    });
}

std::vector<std::string> listing_arguments(Framework framework) {
    if (framework == Framework::catch2_v3)
        return {"--list-tests", "--verbosity", "quiet"};
    return {framework == Framework::google_test ? "--gtest_list_tests"
            : framework == Framework::doctest   ? "--dt-list-test-cases"
                                                : "--list-test-names-only"};
}

std::vector<std::string> listed_cases(Framework framework, std::string_view output) {
    std::vector<std::string> cases = framework == Framework::google_test ? google_test_cases(output)
                                     : framework == Framework::doctest   ? doctest_cases(output)
                                                                         : catch2_cases(output);
    std::set<std::string> seen{""};
    std::erase_if(cases, [&](const std::string& name) { return !seen.insert(name).second; });
    return cases;
}

std::vector<std::string> choosing_arguments(Framework framework, const std::vector<std::string_view>& cases) {
    if (framework == Framework::google_test)
        return {"--gtest_filter=" + joined_names(cases, ':', "")};
    if (framework == Framework::doctest)
        return {"--dt-case-sensitive=true", "--dt-test-case=" + joined_names(cases, ',', "\\,")};
    if (framework == Framework::unity)
        return {};
    return {joined_names(cases, ',', "\\,[]~\"-")};
}

} // namespace pest
