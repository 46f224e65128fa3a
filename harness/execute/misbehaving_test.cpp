#include "base/text.hpp"
#include "execute/runner.hpp"
#include "testing/testing.hpp"

using namespace pest;

namespace {

void check_against_expected(const std::string& name, Isolation isolation) {
    const fs::path folder = testing::source_folder() / "harness/execute/cases" / name;
    const Module module = load_module(folder);
    const std::string table = read_file(folder / "expected.csv");
    std::map<std::string, std::string> expected;
    for (const std::string_view row : split_lines(table))
        expected[std::string(row.substr(0, row.rfind(',')))] = row.substr(row.rfind(',') + 1);
    Tests tests;
    const std::string lines = read_file(folder / "tests.txt");
    for (const std::string_view line : split_lines(lines))
        tests.add(line);

    Batch batch(module, isolation);
    batch.load(tests);
    const std::vector<Subject> subjects = build_variants(module, default_jobs());
    for (std::size_t variant = 0; variant < subjects.size(); ++variant) {
        Runner runner(batch, subjects[variant]);
        const auto verdicts = runner.run();
        for (std::size_t test = 0; test < tests.size(); ++test) {
            const std::string cell = fmt::format("{},{}", module.variants[variant].name, test + 1);
            const std::string allowed = expected.contains(cell) ? expected[cell] : "pass";
            CHECK_MESSAGE(testing::contains(allowed, name_of(verdicts[test])), cell, " is ",
                          name_of(verdicts[test]));
        }
        if (isolation == Isolation::automatic)
            CHECK_MESSAGE(runner.forked_cells() == 0, module.variants[variant].name);
    }
}

} // namespace

TEST_CASE("misbehaving C variants get their verdicts in place") {
    check_against_expected("misbehaving-c", Isolation::automatic);
}

TEST_CASE("misbehaving C variants get their verdicts in processes") {
    check_against_expected("misbehaving-c", Isolation::process);
}

TEST_CASE("misbehaving C++ variants get their verdicts in place") {
    check_against_expected("misbehaving-cpp", Isolation::automatic);
}

TEST_CASE("misbehaving C++ variants get their verdicts in processes") {
    check_against_expected("misbehaving-cpp", Isolation::process);
}
