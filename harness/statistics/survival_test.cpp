// The expected values are those of R 4.2: survfit(conf.type="log-log"), its summary(rmean=), and binom.test.
#include "statistics/survival.hpp"

#include "testing/testing.hpp"

using namespace pest;

namespace {

doctest::Approx as_in_r(double value) { return doctest::Approx(value).scale(0).epsilon(1e-10); }

std::vector<SurvivalStep> partly_censored_curve() {
    return kaplan_meier(std::vector<Lifetime>{
        {20, true}, {3, true}, {5, true}, {7}, {8}, {8, true}, {12, true}, {3, true}, {20}, {20}});
}

} // namespace

TEST_CASE("Kaplan-Meier and its band agree with R") {
    const std::vector<SurvivalStep> expected{
        {3, 10, 2, 0.8, 0.4086907816334043, 0.945872645838912},
        {5, 8, 1, 0.7, 0.3287165932797348, 0.891949041224844},
        {8, 6, 1, 0.583333333333333, 0.2297865189239838, 0.820739497172156},
        {12, 4, 1, 0.4375, 0.1187152179148177, 0.725648792123680},
        {20, 3, 1, 0.291666666666667, 0.0470550142950714, 0.608526483247247}};
    const std::vector<SurvivalStep> curve = partly_censored_curve();
    REQUIRE(curve.size() == expected.size());
    for (std::size_t i = 0; i < curve.size(); ++i) {
        CHECK(curve[i].time == expected[i].time);
        CHECK(curve[i].at_risk == expected[i].at_risk);
        CHECK(curve[i].survival == as_in_r(expected[i].survival));
        CHECK(curve[i].low == as_in_r(expected[i].low));
        CHECK(curve[i].high == as_in_r(expected[i].high));
    }
}

TEST_CASE("the restricted mean and the median agree with R") {
    const std::vector<SurvivalStep> curve = partly_censored_curve();
    CHECK(restricted_mean(curve, 20).mean == as_in_r(12.53333333333333));
    CHECK(restricted_mean(curve, 20).standard_error == as_in_r(2.35607567632973));
    CHECK(restricted_mean(curve, 10).mean == as_in_r(7.866666666666667));
    CHECK(restricted_mean(curve, 10).standard_error == as_in_r(0.909965404307789));
    CHECK(median_survival(curve) == 12.0);
}

TEST_CASE("a fault that always dies, and one that never does") {
    const auto dead = kaplan_meier(std::vector<Lifetime>{{1, true}, {2, true}, {6, true}, {9, true}});
    CHECK(restricted_mean(dead, 20).mean == as_in_r(4.5));
    CHECK(restricted_mean(dead, 20).standard_error == as_in_r(1.60078105935821));
    CHECK(median_survival(dead) == 4.0);
    CHECK(dead.back().high == as_in_r(0.602364635616475));
    const auto alive = kaplan_meier(std::vector<Lifetime>{{20}, {20}});
    CHECK(restricted_mean(alive, 20).mean == 20);
    CHECK_FALSE(median_survival(alive));
}

TEST_CASE("NAPFD is the area under the share of faults found") { // numpy.trapz of that share, over the tests
    CHECK(napfd(std::vector<Lifetime>{{1, true}, {4, true}, {10}, {4, true}, {10}}, 10) == as_in_r(0.45));
    CHECK(napfd(std::vector<Lifetime>{{10}}, 10) == 0);
}
