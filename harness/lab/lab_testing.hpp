// What the tests of labs share.
#pragma once

#include "lab/gradebook.hpp"
#include "testing/testing.hpp"

namespace pest::testing {

// Worth 20 points: "16,0,adult" earns 5, and "60,1,senior" the other 15.
inline Lab fare_lab() { return read_lab(source_folder() / "harness/cli/cases/lab-format-1"); }

// For the file or folder of this name.
inline Grade grade_for(const std::string& download, double score) {
    return {.owner = download_owner(download).value_or(Owner{download}),
            .score = score,
            .feedback = "Score: " + points_text(score) + ", <well> done\n",
            .is_new = true};
}

inline Roster roster_from(const std::string& text) {
    const Files files({{"roster.csv", text}});
    return read_roster(files / "roster.csv");
}

} // namespace pest::testing
