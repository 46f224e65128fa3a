#include "statistics/subsumption.hpp"

#include "testing/testing.hpp"

using namespace pest;

TEST_CASE("a fault is subsumed if every test that kills some other kills it") {
    Subsumption faults(5);
    faults.add({{true, true}, {true, false}, {true, false}, {false, true}, {false, false}});
    CHECK(faults.subsumed(0));
    CHECK_FALSE(faults.subsumed(1));
    CHECK(faults.subsumed(2)); // the same kills as 1
    CHECK_FALSE(faults.subsumed(3));
    CHECK_FALSE(faults.killed(4));
    faults.add({{false}, {true}, {false}, {true}, {false}});
    CHECK(faults.subsumed(1));
    CHECK_FALSE(faults.subsumed(2));
}
