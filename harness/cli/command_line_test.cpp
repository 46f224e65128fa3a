#include "base/installation.hpp"
#include "testing/testing.hpp"

using namespace pest;
using testing::contains;
using testing::run_pest;

TEST_CASE("pest gives its version and its help, with examples") {
    CHECK(run_pest({"--version"}).output == "pest " + std::string(pest_version()) + "\n");
    const Finished help = run_pest({"--help"});
    CHECK(help.status == 0);
    CHECK(contains(help.output, "pest run triangle"));
}
