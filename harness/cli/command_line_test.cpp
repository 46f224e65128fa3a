#include "base/installation.hpp"
#include "base/text.hpp"
#include "testing/testing.hpp"

#include <unistd.h>

using namespace pest;
using testing::contains;
using testing::run_pest;

TEST_CASE("pest gives its version and its help, with examples") {
    CHECK(run_pest({"--version"}).output == "pest " + std::string(pest_version()) + "\n");
    const Finished help = run_pest({"--help"});
    CHECK(help.status == 0);
    CHECK(contains(help.output, "pest run triangle"));
}

TEST_CASE("every command has help with an example, within 100 columns") {
    const std::string overall = run_pest({"--help"}).output;
    const std::string_view listed = std::string_view(overall).substr(overall.find("Commands:\n") + 10);
    for (const std::string_view line : split_lines(listed.substr(0, listed.find("\n\n")))) {
        if (line.starts_with("   "))
            continue;
        const std::string name(split_words(line)[0]);
        const Finished help = run_pest({name, "--help"});
        CAPTURE(name);
        CHECK(contains(help.output, "Examples:\n  "));
        for (const std::string_view help_line : split_lines(help.output))
            CHECK((display_width(help_line) <= 100 || help_line.starts_with("  pest ")));
    }
}

TEST_CASE("bad usage is status 2, with the way out") {
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{}, "Usage: pest COMMAND"},
        {{"lsit"}, "did you mean \"list\"?"},
        {{"list", "--fromat", "csv"}, "did you mean \"--format\"?"},
        {{"list", "--format"}, "--format"},
        {{"list", "--format=cvs"}, "did you mean \"csv\"?"},
        {{"list", "a", "b"}, "unexpected argument \"b\""},
        {{"show"}, "show needs MODULE"},
        {{"show", "triangle", "231_v9"}, "did you mean \"231_v1\"?"},
        {{"try", "triangle", "1", "-j", "0"}, "--jobs takes a whole number from 1"}};
    for (const auto& [words, message] : cases) {
        const Finished done = run_pest(words);
        CAPTURE(done.errors);
        CHECK((done.status == 2 && done.output.empty() && contains(done.errors, message)));
    }
}

TEST_CASE("a failed write is an error, and a closed pipe is not") {
    const std::string pest = data_folder() / "../../bin/pest";
    const Finished full = run_program({.words = {"sh", "-c", "\"$0\" list triangle > /dev/full", pest}});
    CHECK((full.status == 2 && contains(full.errors, "cannot write to standard output")));

    int ends[2];
    REQUIRE(pipe(ends) == 0);
    close(ends[0]);
    const Descriptor unread(ends[1]);
    const Descriptor errors = memory_file();
    CHECK(Child({.words = {pest, "list", "triangle"}, .descriptors = {-1, unread.get(), errors.get()}})
              .wait() == 141);
    CHECK(contents_of(errors).empty());
}

TEST_CASE("list and show describe a module") {
    CHECK(contains(run_pest({"list", "--format", "csv"}).output, "\ntriangle,17,9,"));
    const std::string loops = run_pest({"list", "triangle", "--class", "314", "--format", "csv"}).output;
    CHECK(loops.starts_with("variant,class,fault,title\n3141_v1,3141,"));
    CHECK(split_lines(loops).size() == 1 + 5);
    CHECK(contains(run_pest({"show", "triangle", "3141_v2"}).output, " bug(const char*"));
    const std::string diff = run_pest({"show", "triangle", "3141_v2", "--diff"}).output;
    CHECK((contains(diff, "\n+    for (int digits = 1;") && !contains(diff, "bug")));
}
