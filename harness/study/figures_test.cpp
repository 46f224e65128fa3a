#include "study/figures.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "report/study_tables.hpp"
#include "study/manifest.hpp"
#include "study/records.hpp"
#include "study/result_folder.hpp"
#include "testing/csv_records.hpp"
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
    for (StudyModule& module : manifest.modules)
        for (const std::string& name : names)
            module.repetitions[name] = {4};
    manifest.modules[2].skipped_by[names[2]] = "too hard";
    manifest.modules[2].repetitions.erase(names[2]);
    Study study = blank_study(manifest);
    for (ModuleResults& module : study.results) {
        module.profiles = {{"random", 100, 50, 0.4, true, true}, {"random", 100, 2, 0.1, true, false}};
        for (std::size_t trial = 1; trial < 4; ++trial)
            module.by_strategy[0][trial] = {{2, 2}, {std::nullopt, 10}};
        for (const std::size_t strategy : {1, 2})
            for (std::vector<Outcome>& trial : module.by_strategy[strategy])
                trial = {{1, 1}, {4, 4}};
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
    CHECK(figures.pairs[0].kills.test->p == doctest::Approx(2.0 / 70));
    CHECK(figures.pairs[0].kills.test->p_holm == doctest::Approx(3 * 2.0 / 70));
    CHECK(figures.pairs[6].kills.test->p_holm == doctest::Approx(2.0 / 70));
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
    // After Holm's correction over three pairs, four trials cannot give a p below 6/70.
    const std::string answer = plain_answer(figures_of(study));
    CHECK(contains(answer,
                   "0.25 more than keen.\nThat lead could be chance: A12 = 0.62, and 4 trials are too few"));
    CHECK_FALSE(contains(answer, "Friedman"));
    CHECK(contains(plain_answer(figures_of(study), "c"),
                   "keen is ahead on c: it kills 2.00 of 2 faults in a trial (100.0%), 1.25 more than dull.\n"
                   "That lead is significant: A12 = 1.00, p = 0.029"));
}

TEST_CASE("a subsuming score is full only if every fault is killed") {
    Study study = made_up_study();
    const auto keen_on_a = [&] { return *find_score(figures_of(study), "a", "keen"); };
    CHECK(keen_on_a().subsuming_share->mean == 1);
    SUBCASE("a fault that nothing kills counts") { study.results[0].profiles[0] = {"random", 100}; }
    SUBCASE("a fault that only seemed subsumed on the sample counts") {}
    for (TrialOutcomes& trials : study.results[0].by_strategy)
        for (std::vector<Outcome>& trial : trials)
            trial[0].first_kill.reset();
    CHECK(keen_on_a().subsuming_faults == 2);
    CHECK(keen_on_a().subsuming_share->mean == 0.5);
}

TEST_CASE("no lead is claimed over a strategy that has no valid test on a module") {
    Study study = made_up_study();
    for (std::vector<Outcome>& trial : study.results[0].by_strategy[0])
        trial.assign(2, {std::nullopt, 10, 10});
    for (std::vector<Outcome>& trial : study.results[0].by_strategy[2])
        trial.assign(2, {std::nullopt, 10, 10});
    const Figures figures = figures_of(study);
    CHECK(find_score(figures, "", "picky")->invalid_share == 0.5);
    CHECK_FALSE(figures.pairs[0].kills.test);
    CHECK(contains(plain_answer(figures), "picky has invalid tests, which kill nothing: 100.0% on a;"));
    CHECK(contains(plain_answer(figures), "That lead proves nothing while picky has no valid test on a."));
    CHECK(contains(plain_answer(figures, "a"), "no other strategy gave a valid test"));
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
    for (const char* row : {"PEST version & 1.0.0", "seed & 1", "hash of module c & hash"})
        CHECK(contains(read_file(folder.path() / "tables.tex"), row));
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
    CHECK(contains(complaint(manifest_name, "\"format\": 2", "\"format\": 3"), "its format is 3"));
    CHECK(contains(complaint(manifest_name, "\"trials\"", "\"trails\""), "manifest.json: damaged"));
}

TEST_CASE("a folder in format 1 still gives the tables that it was saved with") {
    const fs::path stored = testing::source_folder() / "harness/study/cases/format-1";
    const TemporaryFolder redone;
    save_tables(figures_of(load_study(stored)), redone.path());
    for (const char* name : {"pairs.csv", "modules.csv"}) {
        const auto before = testing::csv_records(read_file(stored / name));
        const auto now = testing::csv_records(read_file(redone.path() / name));
        REQUIRE(now.size() == before.size());
        for (std::size_t row = 0; row < now.size(); ++row)
            for (const auto& [column, value] : before[row])
                if (!column.starts_with("subsuming")) // they left out the faults that nothing killed
                    CHECK_MESSAGE(now[row].at(column) == value, column);
    }
}

TEST_CASE("in format 1, a fixed suite that was run in every trial is one observation") {
    const fs::path stored = testing::source_folder() / "harness/study/cases/format-1-suites";
    const TemporaryFolder merged;
    merge_shards({stored}, merged.path());
    CHECK(read_file(merged.path() / trials_name) == read_file(stored / trials_name));
    for (const fs::path& folder : {stored, merged.path()}) {
        const Figures figures = figures_of(load_study(folder));
        for (const Score& score : figures.by_strategy) {
            const bool seeded = score.strategy == "random" || score.strategy == "R";
            CHECK_MESSAGE(score.trials == (seeded ? 4 : 1), score.strategy);
            CHECK(score.share.low.has_value() == seeded);
        }
        CHECK(figures.by_strategy.size() == 6);
        for (const StrategyPair& pair : figures.pairs)
            CHECK(pair.kills.test.has_value() == (pair.a == "random" && pair.b == "R"));
        CHECK(find_score(figures, "half", "suite:file=mine.txt")->invalid_share == 0.25);
    }
}
