// Each expected value comes from the function of SciPy 1.10 or R 4.2 that is named beside it.
#include "statistics/significance.hpp"

#include "statistics/distributions.hpp"
#include "testing/testing.hpp"

using namespace pest;
using Values = std::vector<double>;

namespace {

doctest::Approx to_nine_digits(double value) { return doctest::Approx(value).scale(0).epsilon(1e-9); }

// start, start + step, ..., each modulo `period`.
Values sawtooth(int count, double start, int step, int period) {
    Values values;
    values.reserve(count);
    for (int i = 0; i < count; ++i)
        values.push_back(start + i * step % period);
    return values;
}

} // namespace

TEST_CASE("Mann-Whitney is exact without ties") { // mannwhitneyu(method="exact")
    const MannWhitney small = mann_whitney(Values{19, 22, 16, 29, 24}, Values{20, 11, 17, 12});
    CHECK(small.u == 17);
    CHECK(small.a12 == 0.85);
    CHECK(small.p == to_nine_digits(0.1111111111111111));
    CHECK(mann_whitney(sawtooth(30, 10.5, 2, 99), sawtooth(30, 0, 2, 99)).p ==
          to_nine_digits(0.02633196030257938));
}

TEST_CASE("Mann-Whitney is exact with ties") { // permutation_test on |U - mn/2|, every permutation
    const MannWhitney even = mann_whitney(Values{5, 5, 6, 7, 7, 7, 8}, Values{4, 5, 5, 5, 6, 6, 7});
    CHECK(even.u == 36.5);
    CHECK(even.p == to_nine_digits(0.16200466200466201));
    const Values few{3, 3, 3, 4};
    const Values many{1, 2, 3, 3, 3, 3, 2, 1, 4};
    CHECK(mann_whitney(few, many).p == to_nine_digits(0.22237762237762237));
    CHECK(mann_whitney(many, few).p == to_nine_digits(0.22237762237762237));
    CHECK(mann_whitney(Values(30, 4), Values(30, 4)).p == 1);
    CHECK(mann_whitney(Values(30, 4), Values(30, 4)).a12 == 0.5);
}

TEST_CASE("Mann-Whitney on large samples is normal, with ties") { // mannwhitneyu(method="asymptotic")
    const MannWhitney large = mann_whitney(sawtooth(120, 0, 1, 7), sawtooth(150, 0, 1, 6));
    CHECK_FALSE(large.exact);
    CHECK(large.u == 10212.5);
    CHECK(large.p == to_nine_digits(0.05444274979367124));
}

TEST_CASE("on samples of zeros and ones, Mann-Whitney is Fisher's test") {
    constexpr int trials = 12;
    for (int a_hits = 0; a_hits <= trials; ++a_hits)
        for (int b_hits = 0; b_hits <= trials; ++b_hits) {
            Values a(a_hits, 1);
            Values b(b_hits, 1);
            a.resize(trials);
            b.resize(trials);
            CHECK(mann_whitney(a, b).p == to_nine_digits(fisher_exact(a_hits, trials, b_hits, trials)));
        }
}

TEST_CASE("Fisher's exact test agrees with SciPy") { // fisher_exact
    CHECK(fisher_exact(8, 10, 1, 6) == to_nine_digits(0.034965034965034975));
    CHECK(fisher_exact(30, 30, 24, 30) == to_nine_digits(0.023720703916957266));
    CHECK(fisher_exact(0, 30, 30, 30) == to_nine_digits(1.6911233892144735e-17));
    CHECK(fisher_exact(3, 12, 9, 12) == to_nine_digits(0.039125701327881963));
    CHECK(fisher_exact(0, 30, 0, 30) == 1);
}

TEST_CASE("Holm's correction agrees with R") { // p.adjust(method="holm")
    const Values adjusted = holm(Values{0.04, 0.001, 0.03, 0.6, 0.011, 0.7});
    const Values expected{0.12, 0.006, 0.12, 1, 0.055, 1};
    for (std::size_t i = 0; i < expected.size(); ++i)
        CHECK(adjusted.at(i) == to_nine_digits(expected[i]));
}

TEST_CASE("Friedman and Nemenyi agree with SciPy") { // friedmanchisquare, rankdata, studentized_range
    const Friedman result = friedman({{0.9, 0.7, 0.7, 0.2},
                                      {0.8, 0.85, 0.5, 0.4},
                                      {1, 1, 1, 0.6},
                                      {0.6, 0.3, 0.5, 0.1},
                                      {0.75, 0.5, 0.25, 0.5},
                                      {0.95, 0.9, 0.6, 0.7}});
    CHECK(result.statistic.value() == to_nine_digits(11.277777777777784));
    CHECK(result.p.value() == to_nine_digits(0.010314855980543188));
    CHECK(result.mean_ranks == Values{8 / 6.0, 13 / 6.0, 17.5 / 6, 21.5 / 6});
    CHECK(result.critical_difference == to_nine_digits(1.9148432265902373));
    CHECK(normal_range_quantile(0.95, 2) == to_nine_digits(2.771807648699355));
    CHECK(normal_range_quantile(0.95, 10) == to_nine_digits(4.474124221725907));
    CHECK(normal_range_quantile(0.95, 50) == to_nine_digits(5.646026026380527));
    CHECK_FALSE(friedman({{1, 1}, {0.5, 0.5}}).p);
}

TEST_CASE("the interval of a mean agrees with SciPy") { // t.interval
    const Values shares{0.5, 0.75, 0.625, 0.875, 0.5};
    CHECK(estimate_mean(shares, 0, 1).low.value() == to_nine_digits(0.4476335269114117));
    CHECK(estimate_mean(shares, 0, 1).high.value() == to_nine_digits(0.8523664730885883));
    CHECK(estimate_mean(Values{1, 0.5}, 0, 1).high == 1.0);
    CHECK_FALSE(estimate_mean(Values{0.5}, 0, 1).low);
}
