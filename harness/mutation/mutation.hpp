// Mutation analysis: which of a program's mutants the tests kill.
#pragma once

#include "execute/batch.hpp"
#include "mutation/equivalence.hpp"
#include "statistics/interval.hpp"

namespace pest {

struct MutationOptions {
    unsigned jobs = 1;
    bool full = false; // every cell of the kill matrix, not only up to each mutant's first kill
    bool prune = true; // skip the cells in which the mutant does not infect
    Proofs proofs = Proofs::quick;
    // Told of each killing cell, one call at a time and in no fixed order. Tests count from 1.
    std::function<void(std::size_t mutant, std::uint64_t test, Verdict verdict)> on_kill;
    bool own_builds = true;   // if not, the mutants of skipped locations are left out as `uncompilable`
    std::vector<bool> chosen; // by mutant; empty for all. The others end as `ignored`.
};

// `uncompilable` is only for a mutant of a skipped location. It and `ignored` are left out of every count.
enum class MutantStatus { killed, survived, unreached, equivalent, uncompilable, ignored };
std::string_view name_of(MutantStatus status);

struct MutantOutcome {
    MutantStatus status = MutantStatus::unreached;
    bool weakly_killed = false;                  // it infected on some test
    std::optional<std::uint64_t> first_kill;     // among all tests that were added, from 1
    Verdict verdict = Verdict::pass;             // on that test
    std::optional<std::uint64_t> tests_failed;   // with `full`
    std::optional<std::uint64_t> tests_infected; // with `full`, unless its location is skipped
    // With `full`: no other mutant is killed by only some of the tests that kill this one. Of mutants that
    // the same tests kill, only the first is marked.
    bool subsuming = false;
    std::string proof; // why it is equivalent
};

struct MutationResult {
    std::uint64_t tests = 0;
    std::uint64_t invalid = 0;
    std::uint64_t unstable = 0; // left out: the oracle's answer changed when it was instrumented
    std::uint64_t cells_run = 0;
    std::vector<MutantOutcome> outcomes; // in the order of Metamutant::mutants
    std::vector<std::string> test_names; // if the tests are a project's cases

    std::string test_name(std::uint64_t test) const; // from 1; its number if it has no name
    std::size_t count(MutantStatus status) const;
    Share score() const;      // killed, of those not proved equivalent
    Share weak_score() const; // weakly killed, of the same
};

struct KillingCell {
    std::uint32_t mutant;
    Verdict verdict;
    std::uint64_t test;
};

struct TestKills {
    std::uint64_t test = 0;
    std::size_t kills = 0;
    std::size_t own_kills = 0; // of mutants that no other test kills
};

// For these tests and any other that kills, in order. `cells` are all those of a `full` analysis.
std::vector<TestKills> kills_by_test(const MutationResult& result, const std::vector<KillingCell>& cells,
                                     const std::vector<std::uint64_t>& tests);

std::string_view what_is_lacking(const MutantOutcome& alive);

// Takes out the mutants that were `ignored`. The metamutant can then be reported on, and no longer run.
void drop_ignored(Metamutant& metamutant, MutationResult& result);

// Adds up over batches in bounded memory. The outcomes depend neither on jobs nor on where batches end.
// The batch and metamutant must outlive it; it may call leave_alone on the metamutant.
class MutationAnalysis {
  public:
    MutationAnalysis(const Batch& batch, Metamutant& metamutant, MutationOptions options = {});
    ~MutationAnalysis();

    void add(const Progress& progress = {}); // the tests now in the batch
    MutationResult result();

  private:
    struct State;
    std::unique_ptr<State> state_;
};

// Writes each mutant as a whole file. Replaces nothing.
void export_mutants(const Metamutant& metamutant, const MutationResult& result, const fs::path& folder);

} // namespace pest
