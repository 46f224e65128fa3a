#include "lab/download_names.hpp"
#include "testing/testing.hpp"

using namespace pest;

namespace {

std::string owner_text(const std::string& name) {
    const std::optional<Owner> owner = download_owner(name);
    return owner
               ? owner->name + '|' + owner->id + '|' + name_as_handed_in(name) + (owner->late ? "|late" : "")
               : "none";
}

} // namespace

TEST_CASE("Canvas's names give the student, their id and whether they were late") {
    CHECK(owner_text("doejane_123_456_my_tests.csv") == "doejane|123|my_tests.csv");
    CHECK(owner_text("doejane_LATE_123_456_1_2_3.csv") == "doejane|123|1_2_3.csv|late");
    CHECK(owner_text("doejane_123_text.html") == "doejane|123|text.html");
    CHECK(owner_text("team_1_123_456_tests.csv") == "team_1|123|tests.csv");
    CHECK(owner_text("pair_1_LATE_123_456_tests.csv") == "pair_1|123|tests.csv|late");
    CHECK(owner_text("anon_aB3xZ_456_tests.csv") == "anon_aB3xZ|aB3xZ|tests.csv");
    CHECK(owner_text("LATE_anon_23456_457_tests.csv") == "anon_23456|23456|tests.csv|late");
    CHECK(is_anonymous(*download_owner("anon_23456_457_tests.csv")));
    CHECK_FALSE(is_anonymous(*download_owner("doejane_123_456_tests.csv")));
}

TEST_CASE("Moodle's names give the student or the group") {
    CHECK(owner_text("Jane Doe_77_assignsubmission_file_") == "Jane Doe|77|");
    CHECK(owner_text("Jane Doe_77_assignsubmission_file_hw_1_2_a.csv") == "Jane Doe|77|hw_1_2_a.csv");
    CHECK(owner_text("Group 2_9_assignsubmission_file") == "Group 2|9|");
    CHECK(owner_text("Default group_assignsubmission_file") == "Default group||");
}

TEST_CASE("a name that only holds numbers is no platform's") {
    for (const char* name :
         {"hw_1_1001_a.csv", "Lab2_2031_17_ann.csv", "cs_01_1001_a.csv", "ann_1_2.csv", "", "_"})
        CHECK(owner_text(name) == "none");
}
