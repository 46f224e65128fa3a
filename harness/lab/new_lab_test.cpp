#include "base/text.hpp"
#include "lab/lab_testing.hpp"
#include "lab/new_lab.hpp"
#include "lab/spec_examples.hpp"

#include <algorithm>

using namespace pest;
using namespace pest::testing;

namespace {

// Prints a line for each number up to n. Its faults are in the second line, the last, and the 300th.
std::map<std::string, std::string> counter_module() {
    const auto source = [](const std::string& name, const std::string& value) {
        return "#include <stdio.h>\nvoid " + name +
               "(int n) { for (int i = 1; i <= n; ++i) printf(\"at %d\\n\", " + value + "); }\n";
    };
    return {{"m/oracle.c", source("oracle", "i")},
            {"m/variants/second.c", source("bug", "i + (i == 2)")},
            {"m/variants/last.c", source("bug", "i + (i == n && n > 4)")},
            {"m/variants/far.c", source("bug", "i + (i == 300)")},
            {"m/variants.toml", "[far]\nwitness = \"300\"\n"},
            {"m/module.toml", "[domain]\nn = \"0..9\"\n"},
            {"m/spec.md", "# Counter\n\n`n` is at most `1000`.\n\n```\n2      at 1\n       at 2\n```\n"}};
}

Grade grade_of_text(const Lab& lab, const std::string& text) {
    const LabSubjects subjects = lab_subjects(lab, 1);
    return grade_submissions(lab, subjects, {{.sheet = read_sheet({"tests.csv", text}, subjects.form)}},
                             1)[0];
}

} // namespace

TEST_CASE("a lab on long answers fits a spreadsheet, and a part of an answer earns what it shows") {
    const Files files(counter_module());
    const Module module = load_module(files / "m");
    const LabSummary made = create_lab(module, {.lab = {.folder = files / "lab"}}, 1);
    Lab lab = read_lab(files / "lab");
    CHECK(lab.faults.size() == 2);
    CHECK(contains(made.notes.at(0), "left out far"));
    CHECK(made.examples == 2); // the template has another, which finds nothing
    CHECK(made.examples_score == 50);
    CHECK(grade_of_text(lab, read_file(files / "lab/handout/tests.csv")).valid_tests == 1);

    const auto outcome = [&](const std::string& expected) {
        const Grade grade = grade_of_text(lab, "n,expected\n5," + csv_field(expected) + '\n');
        return grade.valid_tests == 1 ? points_text(*grade.score) : grade.problem;
    };
    CHECK(outcome("at 1\n...") == "0");
    CHECK(outcome("...\nat 5") == "50");
    CHECK(outcome("... at 2 ... 5") == "100");
    CHECK(outcome("at 1\nat 2\nat 3\nat 4\nat 5") == "100");
    CHECK(contains(outcome("at 1\nat 2\nat 4\nat 4\nat 5"), "first differs at its line 3"));
    CHECK(contains(outcome("AT 1\nat 2\nat 3\nat 4\nat 5"), "first differs at its line 1"));
    lab.ignore_case = fare_lab().ignore_case; // as in a lab that does not say
    CHECK(outcome("AT 1\nat 2\nat 3\nat 4\nat 5") == "100");
    CHECK(contains(outcome("..."), "leaves everything out"));
    CHECK(grade_of_text(lab, "n,expected\n5,at 1 ...\n5,... at 5\n5,... at 2 ...\n").score == 100);
    lab.partial_answers = false;
    CHECK(contains(outcome("...\nat 5"), "is wrong"));

    CHECK(create_lab(module, {.lab = {.folder = files / "all"}, .choice = {.beyond_cells = true}}, 1)
              .lab.faults.size() == 3);
    CHECK(update_lab(files / "all", 1, 1).lab.faults.size() == 3);
}

TEST_CASE("fresh faults leave little to guessing, and their hints lead to a test") {
    const Files files;
    const LabSummary made =
        create_lab(lab_module(fare_lab()),
                   {.lab = {.folder = files / "lab", .cap = 8}, .choice = {.fresh = 2, .secret = "s"}}, 1);
    CHECK(made.random_score < 40);
    for (const LabFault& fault : made.lab.faults) {
        REQUIRE(fault.hints.size() == 2);
        CHECK(contains(fault.hints[0], "where the right one gives"));
        const std::vector<std::string_view> near = split_words(split(fault.hints[1], '"').at(1));
        const int age = parse_number<int>(near.at(0)).value();
        const int member = parse_number<int>(near.at(1)).value();
        const auto finds_it = [&](int at_age, int as_member) {
            const char* fare = at_age < 16 ? "child" : at_age + 5 * as_member >= 65 ? "senior" : "adult";
            const std::string row = join({std::to_string(at_age), std::to_string(as_member), fare}, ",");
            return std::ranges::count(grade_of_text(made.lab, "age,member,expected\n" + row + '\n').found,
                                      fault.name) == 1;
        };
        CHECK_FALSE(finds_it(age, member));
        CHECK((finds_it(age - 1, member) || finds_it(age + 1, member) || finds_it(age, 1 - member)));
    }
}

TEST_CASE("a specification's examples are the inputs that it shows with their answers") {
    const Files files(
        {{"spec.md", "An age such as `1 0` is fine.\n\n| no | age | member | fare |\n|---|---|---|---|\n"
                     "| a | 3 | 0 | `child` |\n| b | 70 | 1 | adult |\n\n`fare(20, 1)` is\nAdult.\n\n"
                     "    66 0\n\ngives\n\n    senior\n"}});
    Module module = lab_module(fare_lab());
    module.folder = files.path();
    const Tests examples = spec_examples(module);
    std::set<std::string> inputs;
    for (std::size_t test = 0; test < examples.size(); ++test)
        inputs.emplace(trim(examples[test]));
    CHECK(inputs == std::set<std::string>{"3 0", "20, 1", "66 0"});
}

TEST_CASE("in no preset do the handout's examples earn half marks") {
    const Module triangle = load_module("triangle");
    for (const std::string& preset : lab_presets()) {
        CAPTURE(preset);
        const Files files;
        LabRecipe recipe = read_lab_preset(preset, triangle);
        recipe.lab.folder = files / "lab";
        recipe.choice.secret = "s";
        const LabSummary made = create_lab(triangle, recipe, 2);
        CHECK(made.examples == 4);
        CHECK(made.examples_score < made.lab.points / 2);
    }
}
