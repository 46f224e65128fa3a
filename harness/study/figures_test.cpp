#include "study/figures.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/study_tables.hpp"
#include "study/manifest.hpp"
#include "study/records.hpp"
#include "testing/testing.hpp"

#include <algorithm>

using namespace pest;
using testing::contains;

namespace {

// Four trials of 10 tests. `keen` kills both faults of each module, by tests 1 and 4. `dull` kills the first
// by test 2, but for one trial. `picky` is as keen, and skips the last module.
Study made_up_study(const std::vector<std::string>& names = {"dull", "keen", "picky"}) {
    Manifest manifest{
        "1.0.0", "clang", {.modules = {"a", "b", "c"}, .strategies = names, .trials = 4, .budget = 10}};
    for (const std::string& name : manifest.plan.modules)
        manifest.modules.push_back({name, "hash", {{"231_v1", "231"}, {"v7", ""}}});
    manifest.modules[2].skipped_by[names[2]] = "too hard";
    Study study = blank_study(manifest);
    for (ModuleResults& module : study.results) {
        module.profiles = {{"random", 100, 50, 0.4, true, true}, {"random", 100, 2, 0.1, true, false}};
        for (std::size_t trial = 1; trial < 4; ++trial)
            module.by_strategy[0][trial][0].first_kill = 2;
        for (const std::size_t strategy : {1, 2})
            for (std::vector<Outcome>& trial : module.by_strategy[strategy])
                trial = {{1}, {4}};
    }
    return study;
}

std::map<std::string, std::string> stored_files(const Study& study) {
    return {{manifest_name, manifest_text(study.manifest)},
            {trials_name, trials_csv(study)},
            {faults_name, faults_csv(study)}};
}

} // namespace

TEST_CASE("strategies are ranked only on the modules that all of them ran") {
    const Figures figures = figures_of(made_up_study());
    CHECK(figures.common_modules == std::vector<std::string>{"a", "b"});
    REQUIRE(figures.by_strategy.size() == 3);
    const Score& dull = figures.by_strategy[2];
    CHECK(dull.strategy == "dull");
    CHECK(dull.faults == 4);
    CHECK(dull.mean_killed == 1.5);
    CHECK(dull.napfd.mean == doctest::Approx(0.75 * 0.5 * 0.85));
    CHECK(dull.subsuming_faults == 2);
    CHECK(dull.subsuming_share->mean == 0);
    CHECK(figures.ranking->mean_ranks == std::vector<double>{3, 1.5, 1.5});
    CHECK(figures.by_module.size() == 8);
    CHECK(figures.by_class.back().group == "231");
    CHECK(figures.by_class.back().faults == 2); // picky's
}

TEST_CASE("Holm's correction is over one module's pairs") {
    const Figures figures = figures_of(made_up_study());
    REQUIRE(figures.pairs.size() == 3 + 3 + 1);
    CHECK(figures.pairs[0].kills.a12 == 0);
    CHECK(figures.pairs[0].kills.p == doctest::Approx(2.0 / 70));
    CHECK(figures.pairs[0].p_holm == doctest::Approx(3 * 2.0 / 70));
    CHECK(figures.pairs[6].p_holm == doctest::Approx(2.0 / 70));
}

TEST_CASE("a trial that misses a fault counts up to the budget") {
    const Figures figures = figures_of(made_up_study());
    CHECK(figures.survival[0].time_to_kill.mean == (3 * 2 + 10) / 4.0);
    CHECK(figures.kill_curves[1].points.front().share.mean == 0.5);
    CHECK(figures.kill_curves[1].points.back().time == 10);
    CHECK(figures.kill_curves[1].points.back().share.mean == 1);
    REQUIRE(figures.sole_finds.size() == 1);
    CHECK(figures.sole_finds[0].module + figures.sole_finds[0].variant + figures.sole_finds[0].strategy ==
          "cv7keen");
    CHECK(figures.fits[0].spearman.count == 6);
    CHECK(figures.fits[0].spearman.r == 1.0);
}

TEST_CASE("the answer claims no more than the trials show") {
    Study study = made_up_study();
    CHECK(contains(plain_answer(figures_of(study)),
                   "No strategy is ahead in kills on the 2 modules that all ran: keen and picky"));
    study.results[0].by_strategy[1][0][1].first_kill = 9;
    CHECK(contains(plain_answer(figures_of(study)), "picky kills them sooner"));
    study.results[0].by_strategy[1][0][1].first_kill.reset();
    CHECK(contains(plain_answer(figures_of(study)),
                   "0.25 more than keen.\nThat lead could be chance: A12 = 0.62, p = 1 "));
}

TEST_CASE("a journal cut off at any byte yields only whole records, and another study's yields none") {
    const Records records{{{0, 0, 1, 0}, encode_record(Outcome{1234, 1234})},
                          {{0, 1, 2, 3}, encode_record(Outcome{})}};
    const std::string text = format_records(records, "study");
    for (std::size_t length = 0; length < text.size(); ++length) {
        const Records read = parse_records(text.substr(0, length), "study");
        CHECK(std::includes(records.begin(), records.end(), read.begin(), read.end()));
        CHECK(parse_records(text.substr(0, length) + '\n' + text, "study") == records);
    }
    CHECK(parse_records(text, "another").empty());
}

TEST_CASE("odd names stay text in CSV and LaTeX, which compiles") {
    const Study study =
        made_up_study({"=cmd|'x'!A1", "command:a \"b\",c\n\\input{/none} %$#&_^~", "[é 漢 😀]"});
    const testing::Files folder(stored_files(study));
    CHECK(contains(trials_csv(study), ",'=cmd|'x'!A1,"));
    CHECK(stored_files(load_study(folder.path())) == stored_files(study));
    CHECK(save_tables(figures_of(study), folder.path()).empty());
    const Finished latex = run_program(
        {.words = {"pdflatex", "-halt-on-error", "-no-shell-escape", "tables.tex"}, .folder = folder.path()});
    CHECK_MESSAGE(latex.status == 0, latex.output);
    CHECK_FALSE(contains(latex.output, "Overfull"));
    CHECK(fs::exists(folder.path() / "tables.pdf"));
}

TEST_CASE("a damaged result folder is refused with its file and line") {
    const auto complaint = [](const char* file, const std::string& from,
                              const std::string& to) -> std::string {
        std::map<std::string, std::string> files = stored_files(made_up_study());
        files[file].replace(files[file].find(from), from.size(), to);
        try {
            load_study(testing::Files(files).path());
        } catch (const Error& error) {
            return error.what();
        }
        return "none";
    };
    CHECK(contains(complaint(trials_name, "a,v7,dull,1,,10,0,0\n", ""), "1 row is missing"));
    CHECK(contains(complaint(trials_name, "a,v7,dull,1,", "a,231_v1,dull,1,"),
                   "trials.csv:3: this row is repeated"));
    CHECK(contains(complaint(trials_name, "a,v7,dull,1,,", "a,v7,dull,1,11,"), "trials.csv:3: first_kill"));
    CHECK(contains(complaint(faults_name, "0.4", "high"), "faults.csv:2: sensitivity"));
    CHECK(contains(complaint(manifest_name, "\"format\": 1", "\"format\": 2"), "its format is 2"));
    CHECK(contains(complaint(manifest_name, "\"trials\"", "\"trails\""), "manifest.json: damaged"));
}

TEST_CASE("a folder in format 1 still gives the tables that it was saved with") {
    const fs::path stored = testing::source_folder() / "harness/study/cases/format-1";
    const TemporaryFolder redone;
    save_tables(figures_of(load_study(stored)), redone.path());
    for (const char* name : {"pairs.csv", "modules.csv"})
        CHECK(read_file(redone.path() / name) == read_file(stored / name));
}
