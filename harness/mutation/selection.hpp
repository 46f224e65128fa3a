// Which locations and mutants a user wants judged.
#pragma once

#include "mutation/metamutant.hpp"
#include "project/changed_lines.hpp"

#include <set>

namespace pest {

struct Selection {
    std::vector<std::string>
        functions; // shell patterns, for a name with or without its scopes; empty for all
    std::set<MutationOperator> operators; // empty for all
    std::optional<ChangedLines> since;
    bool with_helpers = true;          // logging and assertions
    std::set<std::string> accepted;    // ids
    std::optional<std::size_t> sample; // how many, drawn from those that are left
    std::uint64_t seed = 1;
};

struct Selected {
    std::vector<bool> locations; // by what applies to a whole location
    std::vector<bool> mutants;
    // Mutants that the filters let through, and that were then left out.
    std::size_t helpers = 0;
    std::size_t suppressed = 0; // by a comment
    std::size_t accepted = 0;
    std::size_t unsampled = 0;
};

Selected select_mutants(const Metamutant& metamutant, const Selection& selection);

// The ids in a file of accepted survivors: the first word of each line, but for comments and a heading.
std::set<std::string> read_accepted(const fs::path& file);

// Whether a statement, or a function of this name, only logs or asserts.
bool is_helper_call(std::string_view statement);
bool is_helper_name(std::string_view name);

} // namespace pest
