#include "project/project.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cctype>

namespace pest {
namespace {

constexpr std::string_view test_words =
    "test tests unittest unittests testsuite testing tst spec bench benches "
    "benchmark benchmarks fuzz fuzzer fuzzers fuzzing mock mocks example "
    "examples";
constexpr std::string_view other_folders = "third_party third-party thirdparty 3rdparty 3rd_party 3rd-party "
                                           "vendor vendored external externals extern "
                                           "ext deps _deps dependencies contrib subprojects node_modules doc "
                                           "docs demo demos sample samples cmakefiles";
constexpr std::string_view framework_names =
    "doctest catch catch2 catch_amalgamated gtest gmock googletest googlemock unity unity_internals "
    "unity_fixture acutest greatest minunit munit utest cmocka";

bool is_listed(std::string_view list, std::string_view word) {
    return std::ranges::count(split_words(list), word) > 0;
}

bool is_test_or_foreign(const fs::path& relative) {
    const auto names_tests = [](const std::string& name) {
        const std::vector<std::string> words = words_of_name(name);
        return !words.empty() && (words.front() == "test" || words.front() == "tests" ||
                                  words.front() == "unittest" || is_listed(test_words, words.back()));
    };
    for (const fs::path& folder : relative.parent_path())
        if (const std::string name = lower_case(folder.string());
            names_tests(folder) || is_listed(other_folders, name) ||
            is_listed(framework_names, name.substr(0, name.find('-'))))
            return true;
    // In a file's name, "spec" is as likely to be a format's.
    const std::string stem = relative.stem();
    return (names_tests(stem) && words_of_name(stem).back() != "spec") ||
           is_listed(framework_names, lower_case(stem));
}

} // namespace

std::vector<std::string> words_of_name(std::string_view name) {
    std::string spaced;
    for (std::size_t at = 0; at < name.size(); ++at) {
        const auto letter = static_cast<unsigned char>(name[at]);
        if (at > 0 && std::isupper(letter) != 0 &&
            std::islower(static_cast<unsigned char>(name[at - 1])) != 0)
            spaced += ' ';
        spaced += std::isalpha(letter) != 0 ? name[at] : ' ';
    }
    spaced = lower_case(spaced);
    const std::vector<std::string_view> words = split_words(spaced);
    return {words.begin(), words.end()};
}

bool OwnCode::contains(const fs::path& file) const {
    const auto holds_it = [&](const fs::path& folder) { return is_within(file, folder); };
    if (std::ranges::count(chosen, file) > 0)
        return true;
    if (std::ranges::any_of(excluded, holds_it))
        return false;
    return std::ranges::any_of(chosen.empty() ? std::vector{root} : chosen, [&](const fs::path& folder) {
        const bool made = !generated.empty() && holds_it(generated) && !is_within(folder, generated);
        return holds_it(folder) && !made && !is_test_or_foreign(file.lexically_relative(folder));
    });
}

bool is_within(const fs::path& path, const fs::path& folder) {
    return folder == "/" || (path.native() + '/').starts_with(folder.native() + '/');
}

bool is_compiled_source(const fs::path& file) {
    return is_listed(".c .cc .cp .cpp .cxx .c++ .C .CPP", file.extension().native());
}

bool is_source_or_header(const fs::path& file) {
    return is_compiled_source(file) ||
           is_listed(".h .hh .hpp .hxx .h++ .H .inl .ipp .tpp .tcc .txx .inc", file.extension().native());
}

std::string cmake_setting(const fs::path& build, std::string_view name) {
    const std::string cache = read_file(build / "CMakeCache.txt");
    for (const std::string_view line : split_lines(without_bom(cache)))
        if (line.starts_with(name) && line.substr(name.size()).starts_with(':'))
            return std::string(line.substr(line.find('=') + 1));
    return "";
}

} // namespace pest
