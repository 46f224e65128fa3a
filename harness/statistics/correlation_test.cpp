// The expected values are those of SciPy 1.10's pearsonr and spearmanr.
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
    CHECK(spearman(x, y).p.value() == close(0.001895831537510113));
}

TEST_CASE("a correlation leaves undefined figures empty") {
    CHECK_FALSE(pearson(Values{}, Values{}).r);
    CHECK_FALSE(pearson(Values{0.1, 0.1, 0.1}, Values{1, 2, 3}).r);
    CHECK(pearson(Values{1, 2}, Values{5, 3}).r == -1.0);
    CHECK_FALSE(pearson(Values{1, 2}, Values{5, 3}).p);
    const Correlation perfect = spearman(Values{1, 2, 3}, Values{1, 10, 1000});
    CHECK(perfect.p == 0.0);
    CHECK_FALSE(perfect.t);
}
