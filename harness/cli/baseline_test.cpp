#include "testing/testing.hpp"

using namespace pest;
using testing::contains;

TEST_CASE("mutate --fail-under fails, whatever the score, while a test fails on the original") {
    const testing::Files files({{"share.c", "int share(int a) { return 12 / a; }\n"},
                                {"good.csv", "input,expected\n3,4\n5,2\nno number,\n"},
                                {"wrong.csv", "input,expected\n3,4\n5,7\n"},
                                {"crash.txt", "3\n0\n"}});
    const auto mutate = [&](const char* suite, const char* option) {
        return testing::run_pest({"mutate", "share.c", "--function", "share", "--suite", suite, option},
                                 files.path());
    };
    CHECK(mutate("good.csv", "--fail-under=1%").status == 0);
    const Finished wrong = mutate("wrong.csv", "--fail-under=1%");
    CHECK(wrong.status == 1);
    CHECK(contains(wrong.errors, "wrong.csv:3: test \"5\" fails on the original: it expects \"7\""));
    CHECK(mutate("crash.txt", "--fail-under=1%").status == 1);
    const Finished ungated = mutate("crash.txt", "--top=0");
    CHECK(ungated.status == 0);
    CHECK(contains(ungated.errors, "crash.txt:2: test \"0\" fails on the original"));
}
