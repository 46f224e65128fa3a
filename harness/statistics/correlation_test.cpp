// The expected values are those of SciPy 1.10's pearsonr, spearmanr and permutation_test.
#include "statistics/correlation.hpp"

#include "testing/testing.hpp"

using namespace pest;
using Values = std::vector<double>;

TEST_CASE("Pearson's and Spearman's correlations agree with SciPy, ties included") {
    const Values x{1, 2, 2, 4, 7, 7, 7, 9.5, 12, 3};
    const Values y{3, 1, 4, 4, 9, 6, 11, 8, 20, 2};
    const auto close = [](double value) { return doctest::Approx(value).scale(0).epsilon(1e-10); };
    CHECK(pearson(x, y).r.value() == close(0.8837964687977569));
    CHECK(pearson(x, y).p.value() == close(0.0006917868168046537));
    CHECK(spearman(x, y).r.value() == close(0.8488301221207412));
}

TEST_CASE("a correlation leaves undefined figures empty") {
    CHECK_FALSE(pearson(Values{}, Values{}).r);
    CHECK_FALSE(pearson(Values{0.1, 0.1, 0.1}, Values{1, 2, 3}).r);
    CHECK(pearson(Values{1, 2}, Values{5, 3}).r == -1.0);
    CHECK_FALSE(pearson(Values{1, 2}, Values{5, 3}).p);
    CHECK_FALSE(spearman_test(Values{1, 2}, Values{5, 3}).p);
    CHECK_FALSE(spearman_test(Values{1, 2, 3}, Values{1, 10, 1000}).t);
}

TEST_CASE("the p of a few pairs is exact, ties included") {
    const Values x{1, 2, 2, 4, 7, 7, 7, 9.5};
    const Values y{3, 1, 4, 4, 9, 6, 11, 8};
    CHECK(spearman_test(x, y).p.value() == doctest::Approx(0.015773809523809523).epsilon(1e-12));
    CHECK(pearson_test(x, y).p.value() == doctest::Approx(0.01875).epsilon(1e-12));
    CHECK(spearman_test(Values{1, 2, 3}, Values{1, 10, 1000}).p == 2.0 / 6);
}

TEST_CASE("a perfect fit of tied values is as likely as its one odd value meeting the other") {
    for (const std::size_t count : {6, 500}) {
        Values values(count);
        values[2] = 0.3;
        const Correlation fit = spearman_test(values, values);
        CHECK(fit.p == 1 / static_cast<double>(count));
        CHECK(fit.least_p == fit.p);
    }
}

TEST_CASE("the p of many pairs is sampled") {
    Values x;
    Values y;
    for (int i = 0; i < 30; ++i) {
        const int sixths = i * 7 % 13 / 6;
        x.push_back(i * 7 % 13);
        y.push_back(sixths + i % 5);
    }
    CHECK(std::abs(spearman_test(x, y).p.value() - 0.0231) < 0.002);
    CHECK(std::abs(pearson_test(x, y).p.value() - 0.0159) < 0.002);
    CHECK(spearman_test(x, x).p == 1e-5);
}
